#include "io/json.hpp"

#include "core/input_error.hpp"
#include "io/input_file.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace pm::io {
namespace {

/// Skips what may stand between the values of a sequence.
void skip_separators(rapidjson::InsituStringStream& stream) {
  for (bool in_comment = false; stream.Peek() != '\0'; stream.Take()) {
    const char c = stream.Peek();
    in_comment = c != '\n' && (in_comment || c == '#' || (c == '/' && stream.src_[1] == '/'));
    if (!in_comment && !is_space(c) && c != ',')
      return;
  }
}

std::optional<double> parse_fraction(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos)
    return parse_number(text);
  const auto numerator = parse_number(text.substr(0, slash));
  const auto denominator = parse_number(text.substr(slash + 1));
  if (!numerator || !denominator)
    return std::nullopt;
  return *numerator / *denominator;
}

} // namespace

/// Receives RapidJSON's events, whose names it dictates.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class JsonDocument::Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
public:
  Builder(JsonDocument& document, const rapidjson::InsituStringStream& stream)
      : document_(document), stream_(stream) {}

  bool Null() { return add(JsonType::null, here(0)); }
  bool Bool(bool value) { return add(JsonType::boolean, here(value ? 1 : 0)); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return add(JsonType::number, span(text, size));
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return add(JsonType::string, span(text, size));
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    key_ = span(text, size);
    return true;
  }
  bool StartObject() { return open(JsonType::object); }
  bool StartArray() { return open(JsonType::array); }
  bool EndObject(unsigned /*count*/) { return close(); }
  bool EndArray(unsigned /*count*/) { return close(); }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

  [[nodiscard]] std::string exceeded_limit() const {
    return depth_ == limit::json_depth
               ? fmt::format("JSON is nested deeper than the limit of {}", limit::json_depth)
               : fmt::format("JSON holds more values than the limit of {}", limit::values);
  }

private:
  [[nodiscard]] Span span(const char* text, unsigned size) const {
    return {static_cast<std::uint32_t>(text - document_.text_.data()), size};
  }
  [[nodiscard]] Span here(unsigned size) const { return span(stream_.src_ - 1, size); }
  [[nodiscard]] std::uint32_t count() const {
    return static_cast<std::uint32_t>(document_.nodes_.size());
  }

  bool add(JsonType type, Span text) {
    document_.nodes_.push_back({type, count() + 1, std::exchange(key_, {}), text});
    return count() <= limit::values;
  }
  bool open(JsonType type) {
    if (depth_ == limit::json_depth)
      return false;
    open_[depth_++] = count();
    return add(type, here(0));
  }
  bool close() {
    document_.nodes_[open_[--depth_]].end = count();
    return true;
  }

  JsonDocument& document_;
  const rapidjson::InsituStringStream& stream_;
  Span key_;
  std::array<std::uint32_t, limit::json_depth> open_{};
  std::size_t depth_ = 0;
};

JsonValue::Children JsonDocument::parse_sequence(std::size_t first_line) {
  check_size(file_, "the JSON text", text_.size(), limit::document_bytes);
  first_line_ = first_line;
  nodes_.clear();
  line_ends_.clear();
  for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos; ++at)
    line_ends_.push_back(static_cast<std::uint32_t>(at));

  constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseStopWhenDoneFlag |
                             rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseCommentsFlag |
                             rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNanAndInfFlag;
  const std::size_t content_size = text_.find_last_not_of(" \t\r\n") + 1;
  rapidjson::InsituStringStream stream(text_.data());
  Builder builder(*this, stream);
  rapidjson::Reader reader;
  for (skip_separators(stream); stream.Tell() < text_.size(); skip_separators(stream)) {
    const rapidjson::ParseResult result = reader.Parse<flags>(stream, builder);
    if (!result.IsError())
      continue;
    std::string cause = lower_case(rapidjson::GetParseError_En(result.Code()));
    cause = "malformed JSON: " + cause.substr(0, cause.size() - 1);
    if (result.Code() == rapidjson::kParseErrorTermination)
      cause = builder.exceeded_limit();
    else if (std::max(result.Offset(), stream.Tell()) >= content_size)
      cause = "the JSON ends too early; is the file truncated?";
    else if (result.Code() == rapidjson::kParseErrorDocumentEmpty)
      cause = "malformed JSON: a zero byte";
    throw InputError(file_, line_at(std::min(result.Offset(), content_size)), cause);
  }
  return {{this, 0}, {this, static_cast<std::uint32_t>(nodes_.size())}};
}

JsonValue JsonDocument::parse(std::string text) {
  text_ = std::move(text);
  if (parse_sequence().empty())
    throw InputError(file_, "the file is empty");
  if (nodes_.front().end != nodes_.size())
    JsonValue(this, nodes_.front().end).fail("more text follows the JSON document");
  return {this, 0};
}

std::size_t JsonDocument::line_at(std::size_t offset) const {
  const auto before = std::lower_bound(line_ends_.begin(), line_ends_.end(), offset);
  return first_line_ + static_cast<std::size_t>(before - line_ends_.begin());
}

JsonValue::Iterator& JsonValue::Iterator::operator++() {
  index_ = document_->nodes_[index_].end;
  return *this;
}

JsonType JsonValue::type() const {
  return document_->nodes_[index_].type;
}

std::string_view JsonValue::key() const {
  return document_->view(document_->nodes_[index_].key);
}

std::string_view JsonValue::text() const {
  return document_->view(document_->nodes_[index_].text);
}

std::size_t JsonValue::line() const {
  return document_->line_at(document_->nodes_[index_].text.begin);
}

void JsonValue::fail(const std::string& cause) const {
  throw InputError(document_->file_, line(), cause);
}

void JsonValue::expect(JsonType wanted, std::string_view description) const {
  if (type() == wanted)
    return;
  const bool has_text = type() == JsonType::string || type() == JsonType::number;
  fail(fmt::format("{} must be {}{}", key().empty() ? "this value" : quote(key()), description,
                   has_text ? ", not " + quote(text()) : ""));
}

bool JsonValue::boolean() const {
  expect(JsonType::boolean, "true or false");
  return !text().empty();
}

std::string_view JsonValue::string() const {
  expect(JsonType::string, "a string");
  return text();
}

double JsonValue::number() const {
  if (type() == JsonType::string)
    if (const auto value = parse_fraction(trim(text())))
      return *value;
  if (type() == JsonType::null)
    return std::numeric_limits<double>::quiet_NaN();
  expect(JsonType::number, "a number");
  return parse_number(text()).value_or(std::numeric_limits<double>::quiet_NaN());
}

std::uint32_t JsonValue::index(std::uint32_t most) const {
  const double value = number();
  if (value != std::floor(value) || value < 0 || value > most)
    fail(fmt::format("{} must be a whole number from 0 to {}, not {}",
                     key().empty() ? "this value" : quote(key()), most, value));
  return static_cast<std::uint32_t>(value);
}

JsonValue::Children JsonValue::children() const {
  return {{document_, index_ + 1}, {document_, document_->nodes_[index_].end}};
}

JsonValue::Children JsonValue::elements() const {
  expect(JsonType::array, "a list");
  return children();
}

JsonValue::Children JsonValue::members() const {
  expect(JsonType::object, "an object");
  return children();
}

std::optional<JsonValue> JsonValue::find(std::string_view member) const {
  for (const JsonValue value : members())
    if (value.key() == member)
      return value;
  return std::nullopt;
}

JsonValue JsonValue::at(std::string_view member) const {
  if (const auto value = find(member))
    return *value;
  fail(fmt::format("'{}' is missing", member));
}

bool JsonValue::flag(std::string_view member) const {
  const auto value = find(member);
  return value && value->boolean();
}

} // namespace pm::io
