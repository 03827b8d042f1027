#pragma once

#include "support/text.h"

// These return false and set errno on failure.

/// Writes without raising SIGPIPE or SIGXFSZ, either of which would end the program.
bool pm_write_all(int descriptor, const PmText* text);

/// Creates a file that must not exist yet. Leaves nothing behind on failure.
bool pm_write_new_file(const char* path, const PmText* text);

/// Appends the file to `text`.
bool pm_read_file(const char* path, PmText* text);

/// Creates a directory and its parents.
bool pm_make_directories(PmArena* arena, const char* path);
