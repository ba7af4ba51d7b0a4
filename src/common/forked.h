// Work for a copy of this process: what cannot share memory with the rest, as a thread would.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

// Records on their way back from that copy. One function serves to pack them and to unpack them.
class Parcel {
 public:
  // A record that is not plain bytes needs a carry_members(Parcel&, Record&) in its namespace.
  template <typename... Parts>
  void carry(Parts&... parts) {
    (carry_one(parts), ...);
  }

  bool has_more() const { return unpacked_ < bytes_.size(); }

 private:
  friend class Forked;

  void carry_bytes(void* start, std::size_t count);
  void carry_one(std::string& text);

  template <typename Element>
  void carry_one(std::vector<Element>& list) {
    std::size_t size = list.size();
    carry_one(size);
    list.resize(size);
    for (Element& element : list) carry_one(element);
  }

  template <typename Record>
  void carry_one(Record& record) {
    if constexpr (std::is_trivially_copyable_v<Record>) {
      carry_bytes(&record, sizeof record);
    } else {
      carry_members(*this, record);
    }
  }

  std::string bytes_;
  bool has_arrived_ = false;
  std::size_t unpacked_ = 0;
};

// Runs from its construction, beside its parent. If nobody waits for it, it is ended.
class Forked {
 public:
  explicit Forked(const std::function<void(Parcel&)>& work);
  ~Forked();
  Forked(const Forked&) = delete;
  Forked& operator=(const Forked&) = delete;

  // Waits for it. Nothing if it could not start, threw or crashed. Throws RunError after Ctrl-C.
  std::optional<Parcel> result() const;

 private:
  bool receive(void* start, std::size_t count) const;

  int id_ = -1;
  int pipe_ = -1;
};
