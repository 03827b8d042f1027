#pragma once

struct PmThread;

/// Takes the stack that the calling thread is on for its own.
void pm_note_stack(void);

/// For a thread whose switches of fibers the runtime sees.
void pm_allow_any_stack(void);

/// Sets pm_run.lost_fibers if the thread has changed stacks in the middle of a timed call.
void pm_check_stack(const struct PmThread* thread);
