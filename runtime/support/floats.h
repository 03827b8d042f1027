#pragma once

/// The program may trap on floating-point exceptions, test their flags, or round in another
/// direction, so the runtime computes with reals only in here. Calls `work` with no traps and with
/// rounding to nearest, and then restores the modes, the flags and errno. It takes a function
/// because compilers move arithmetic past any pair of calls.
void pm_with_default_floats(void (*work)(void*), void* argument);
