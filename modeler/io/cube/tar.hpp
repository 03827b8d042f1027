#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pm::io {

bool looks_like_tar(std::string_view head);

/// Views of an archive's files, by their names without folders. Checksums are not compared,
/// because CubeWriter 4.8 writes wrong ones.
std::map<std::string, std::string_view> tar_members(const std::string& file,
                                                    std::string_view archive);

/// `name` has fewer than 100 bytes.
void append_tar_member(std::string& archive, std::string_view name, std::string_view contents);
void end_tar(std::string& archive);

} // namespace pm::io
