#pragma once

#include <filesystem>
#include <string>

/// Each function gives its text to a parser and returns whether that accepted it. It ends the
/// process if the parser breaks a promise, such as by throwing what it does not declare.
namespace pm::fuzz {

bool readers(const std::string& text);
bool saved_models(const std::string& text);
bool run_folders(const std::string& text);
bool expressions(const std::string& text);
bool expectations(const std::string& text);
bool machine_files(const std::string& text);
bool plans(const std::string& text);
bool value_lists(const std::string& text);
bool commands(const std::string& text);
bool filters(const std::string& text);
/// PM_PARAMS and PM_DERIVED.
bool parameters(const std::string& text);
/// What a rank reads of the dumps of others.
bool dump_merges(const std::string& text);

void require(bool holds, const char* promise);

/// A file with this text, until the next call.
std::filesystem::path as_file(const std::string& text);

} // namespace pm::fuzz
