#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pm::io {

class JsonDocument;

enum class JsonType : std::uint8_t { null, boolean, number, string, array, object };

/// A view of one value of a JsonDocument. Asking for a type or a member that the value does not
/// have throws an InputError that names the value's file and line.
class JsonValue {
public:
  class Iterator {
  public:
    Iterator(const JsonDocument* document, std::uint32_t index)
        : document_(document), index_(index) {}
    JsonValue operator*() const { return {document_, index_}; }
    Iterator& operator++();
    bool operator!=(const Iterator& other) const { return index_ != other.index_; }

  private:
    const JsonDocument* document_;
    std::uint32_t index_;
  };

  struct Children {
    Iterator first;
    Iterator last;
    [[nodiscard]] Iterator begin() const { return first; }
    [[nodiscard]] Iterator end() const { return last; }
    [[nodiscard]] bool empty() const { return !(first != last); }
  };

  JsonValue(const JsonDocument* document, std::uint32_t index)
      : document_(document), index_(index) {}

  [[nodiscard]] JsonType type() const;
  /// The name under which its object holds this value.
  [[nodiscard]] std::string_view key() const;
  [[nodiscard]] std::size_t line() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string_view string() const;
  /// Also a number in a string, such as "1/3" or "nan". Null is NaN.
  [[nodiscard]] double number() const;
  /// A whole number from 0 to `most`.
  [[nodiscard]] std::uint32_t index(std::uint32_t most = UINT32_MAX) const;
  [[nodiscard]] Children elements() const;
  [[nodiscard]] Children members() const;

  [[nodiscard]] std::optional<JsonValue> find(std::string_view member) const;
  [[nodiscard]] JsonValue at(std::string_view member) const;
  /// Whether the member is there and true.
  [[nodiscard]] bool flag(std::string_view member) const;

  [[noreturn]] void fail(const std::string& cause) const;

private:
  void expect(JsonType wanted, std::string_view description) const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] Children children() const;

  const JsonDocument* document_;
  std::uint32_t index_;
};

/// JSON in one flat array, with the line of every value. One document can parse line after line
/// without allocating. Comments, trailing commas, NaN and Infinity are accepted.
class JsonDocument {
public:
  explicit JsonDocument(std::string file) : file_(std::move(file)) {}

  /// The text to parse next. Parsing changes it.
  std::string& text() { return text_; }

  /// Parses a sequence of values, and invalidates those of an earlier call.
  JsonValue::Children parse_sequence(std::size_t first_line = 1);

  /// Parses a text that holds exactly one value.
  JsonValue parse(std::string text);

private:
  friend class JsonValue;
  class Builder;

  struct Span {
    std::uint32_t begin = 0;
    std::uint32_t size = 0;
  };
  struct Node {
    JsonType type = JsonType::null;
    std::uint32_t end = 0; ///< Index of the node after this one's descendants.
    Span key;
    Span text; ///< A boolean is true if this is not empty.
  };

  [[nodiscard]] std::string_view view(Span span) const {
    return {text_.data() + span.begin, span.size};
  }
  [[nodiscard]] std::size_t line_at(std::size_t offset) const;

  std::string file_;
  std::string text_;
  std::size_t first_line_ = 1;
  std::vector<std::uint32_t> line_ends_;
  std::vector<Node> nodes_;
};

} // namespace pm::io
