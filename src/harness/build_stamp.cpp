// Compiled as each executable is linked. The Makefile looks for the stamp in an executable to
// learn how it was built: unlike a file beside it, the stamp cannot be out of step.

extern const char* const SOURCE_REVISION;
const char* const SOURCE_REVISION = REVISION;

[[gnu::used]] static const char STAMP[] = BUILD_STAMP;
