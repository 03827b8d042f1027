#pragma once

/// What instrumented code and the runtime agree on. The pass adds the runtime to every object
/// file under names that carry a hash of these sources, so objects of different releases never
/// share state and this header may change freely.

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The names of the runtime's entry points start like this.
#define PM_HOOK_PREFIX "pm_rt_"

enum PmCounterKind {
  pm_counter_body,     ///< Blocks that run once a call or once a trip.
  pm_counter_branches, ///< Blocks that run on a condition.
  pm_counter_copy,     ///< Bytes of one memcpy, memmove or memset.
};

/// A copy of this many bytes counts as one block; whole arrays of int or double divide evenly.
enum { pm_copied_bytes_per_block = 4 };

enum { pm_no_slot = 0x7fffffff, pm_most_leaves = 4, pm_poll_slots = 3 };

/// A leaf's slot holds its value with this bit flipped, so that the initial 0 is the smallest.
#define PM_LEAF_BIAS (UINT64_C(1) << 63U)

/// A function counts into 64-bit slots: one for each counter, and then those that its loops name.
/// A timed function leaves the slot of its calls alone, since they are its call path's visits.
struct PmCounter {
  uint32_t kind;
  uint32_t ordinal; ///< Of the loop or copy in its function, from 1; 0 is the function itself.
  uint32_t line;
  uint32_t weight;    ///< Blocks for each unit counted.
  uint32_t entries;   ///< The slot that tells how often a loop started, or pm_no_slot.
  uint32_t per_entry; ///< What that slot gains each time.
  /// The slot of the first number in a loop's bound. A function's own leaves are the bits of the
  /// doubles that it rounded, negated where it rounded up.
  uint32_t first_leaf;
  uint32_t leaf_count;
  uint32_t structure_length; ///< Of its part of the function's `structure`.
};

enum PmRegionKind {
  pm_region_timed,
  pm_region_counted, ///< Not a call path: its counters are shares of the timed caller.
  pm_region_mpi,
  pm_region_marked, ///< Named by the program.
  pm_region_parallel,
};

/// Describes a function, an OpenMP region or an MPI operation. The 64-bit members are distances in
/// bytes from its start: the loader would have to relocate pointers, also of code that never runs.
struct PmFunction {
  struct PmRegion* region; ///< The runtime's copy, which outlives dlclose. Null at first.
  int64_t name;            ///< Empty for a counted function.
  int64_t id;              ///< What the ids of its counters start with.
  int64_t file;
  int64_t structure; ///< For each counter in turn, more members of its entry in the dump.
  int64_t counters;
  int64_t spare; ///< Takes the counts when the runtime cannot.
  /// 0, or leads to a list of the functions whose nodes follow each node of this one, each with its
  /// own embedded ones. That holds their distances from its own start, and ends with 0.
  int64_t embedded;
  uint32_t counter_count;
  uint32_t slot_count;
  uint32_t line;
  uint32_t kind;
  uint32_t counts_in_memory; ///< It can be left at any point without a loss.
  uint32_t shortcut; ///< Where a call path keeps the way to its node. The runtime chooses it.
};

/// Lives on the stack of an instrumented function. With it the runtime needs no stack of its own,
/// which exceptions and longjmp would leave stale.
struct PmFrame {
  struct PmThread* thread;
  struct PmNode* node;
  struct PmNode* previous;
};

enum { pm_node_shortcuts = 16, pm_node_private_words = 22 };

/// What instrumented code knows of a PmNode, which is a call path. Its counters follow.
struct PmNodeView {
  uint64_t unknown[pm_node_private_words];
  uint64_t* shortcuts[pm_node_shortcuts];
  const struct PmRegion* region;
  int64_t overdue;
  uint64_t next_clocked_visit;
};

/// The same of the PmThread that pm_thread_view points to. That is never null.
struct PmThreadView {
  struct PmNode* current;
  struct PmNode* charged;
};

enum PmModuleFlags { pm_module_requirements = 1 };

enum PmMpiFlags {
  pm_mpi_fortran = 1,
  pm_mpi_large_counts = 2, ///< The `_c` functions of MPI 4.
  pm_mpi_opaque = 4,       ///< A binding whose arguments the runtime cannot read.
  pm_mpi_f08 = 8,          ///< The error code may be absent.
  pm_mpi_descriptors = 16, ///< Buffers are passed by their descriptors.
};

enum { pm_mpi_max_arguments = 16, pm_mpi_state_words = 48 };

union PmArgument {
  void* pointer;
  int64_t integer;
};

/// Lives on the stack around an MPI call. The call takes its pointer arguments back from here, so
/// that the runtime can ask for a status that the program ignores.
struct PmMpiCall {
  union PmArgument arguments[pm_mpi_max_arguments];
  uint64_t state[pm_mpi_state_words];
};

/// Constructor and destructor of each instrumented object file. The last to go writes the dump.
void pm_rt_load(uint64_t module_hash, uint32_t flags);
void pm_rt_unload(void);
/// Precedes `_exit` and its kin, which skip destructors.
void pm_rt_exit(void);

/// Starts a timed call and returns its counters.
uint64_t* pm_rt_enter(struct PmFunction* function, struct PmFrame* frame);
void pm_rt_leave(const struct PmFrame* frame);
/// The counters of an untimed function in the current call path.
uint64_t* pm_rt_counters(struct PmFunction* function);
/// The slow ways of these three where they are in line. The first two note a shortcut to the node.
uint64_t* pm_rt_enter_and_note(struct PmFunction* function, struct PmFrame* frame);
uint64_t* pm_rt_counters_and_note(struct PmFunction* function);
/// `previous` is the caller's node if the entry was in line and left the frame empty, or else null.
void pm_rt_return_to(const struct PmFrame* frame, struct PmNode* previous);
/// The slow way into a leaf whose node has these counters, unless they are spare ones. Its caller
/// may be a leaf too, and then is not current.
uint64_t* pm_rt_enter_embedded(struct PmFunction* function, struct PmFrame* frame,
                               uint64_t* counters);
/// The current call path's floating-point operations and memory bytes.
uint64_t* pm_rt_requirements(void);
/// Precedes each access to memory in a module that counts requirements.
void pm_rt_access(const void* address, uint64_t size);

/// Notes the current call path in an untimed function that may need to resume it.
void pm_rt_mark(struct PmFrame* frame);
/// Returns to the frame's call path after an exception.
void pm_rt_resume(const struct PmFrame* frame);

/// Precedes setjmp, and follows each of its returns.
void pm_rt_set_jump(struct PmFrame* frame);
void pm_rt_land(const struct PmFrame* frame);
/// Start and end a function that may be the signal's handler. The second takes the first's result.
uint64_t pm_rt_signal_begin(int32_t signal_number, const void* function);
void pm_rt_signal_end(uint64_t outer);
/// Precede and follow `sigaction` and its kin.
void pm_rt_hide_handler(int32_t signal_number);
void pm_rt_restore_handler(int32_t signal_number);
/// Precedes a switch to another fiber, and follows the switch back.
void pm_rt_leave_fiber(struct PmFrame* frame);
void pm_rt_resume_fiber(const struct PmFrame* frame);

/// Called when a loop has counted `counters[slot]` down below 0. Then come `count` pairs of a
/// 32-bit slot and the 64-bit value that a register holds for it. A leaf's slot has its top bit
/// set.
void pm_rt_poll(uint64_t* counters, uint32_t slot, uint32_t count, ...);

/// Enters a parallel region, and waits. Returns whether the thread was waiting before.
uint32_t pm_rt_fork(struct PmFunction* function, struct PmFrame* frame);
void pm_rt_join(const struct PmFrame* frame, uint32_t waited);
/// Puts an OpenMP thread to work in the call path of the frame that started its team.
void pm_rt_adopt(const struct PmFrame* frame);
/// Says whether the thread's time is now spent waiting for its team, and returns whether it was.
uint32_t pm_rt_wait(uint32_t waits);

/// Follows an allocation, which may have failed.
void pm_rt_allocated(const void* block, uint64_t size);
/// Precedes a release.
void pm_rt_freeing(const void* address);
/// The same before realloc, which may fail. Returns the block's size, or 0 if it is unknown.
uint64_t pm_rt_resizing(const void* address);
/// The first two for a Fortran descriptor. An assignment may reallocate only an allocatable.
void pm_rt_array_allocated(const void* descriptor, uint32_t only_allocatable);
void pm_rt_array_freeing(const void* descriptor, uint32_t only_allocatable);
/// Several modules may report one array, such as a common block.
void pm_rt_static_array(const void* address, uint64_t size);

void pm_rt_region_begin(const char* name);
void pm_rt_region_end(const char* name);
void pm_rt_set_parameter(const char* name, double value);

void pm_rt_mpi_before(struct PmFunction* function, struct PmMpiCall* storage,
                      uint32_t argument_count, uint32_t flags);
void pm_rt_mpi_after(struct PmMpiCall* storage, int32_t result);

#ifdef __cplusplus
}
#endif
