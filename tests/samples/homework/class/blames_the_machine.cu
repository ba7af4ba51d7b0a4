#error g++: fatal error: Killed signal terminated program cc1plus: No space left on device
