#pragma once

#include "mpi/library.h"
#include "tree/tree.h"

typedef enum PmMpiState {
  pm_mpi_not_started,
  pm_mpi_running,
  pm_mpi_stopped,    ///< A session may start it again.
  pm_mpi_unreadable, ///< Calls are only timed.
} PmMpiState;

extern PmMpiLibrary pm_mpi;
extern _Atomic PmMpiState pm_mpi_state;

/// How an operation's name changes what its last argument is.
typedef enum PmMode {
  pm_mode_blocking,   ///< A status, if it receives.
  pm_mode_immediate,  ///< A request.
  pm_mode_persistent, ///< A request that moves nothing until it is started.
} PmMode;

/// What one call, or one start of a persistent request, moves.
typedef struct PmTransfer {
  uint64_t bytes;    ///< Known from the arguments: all but what a receive gets.
  uint64_t capacity; ///< Of the receive buffer.
  PmHandle sources;  ///< The group, owned, that a wildcard receive's source will refer to, or 0.
  int destination;   ///< In MPI_COMM_WORLD; negative if unknown.
  int source;        ///< Likewise.
  uint32_t communicator_size;
  uint16_t metrics; ///< A bit for each PmMetric that applies.
  bool sends;       ///< A point-to-point or one-sided message of `bytes`.
  bool receives;
  bool from_any_rank; ///< A wildcard receive whose source will be a rank of MPI_COMM_WORLD.
  bool cancellable;
  bool without_status; ///< The receive is taken to fill its buffer.
} PmTransfer;

typedef struct PmCall PmCall;

typedef struct PmOperation {
  const char* name; ///< Without `MPI_`, and in its blocking form.
  /// A letter for each argument, as far as any matter:
  ///   b c t v y  what is sent: buffer, count, type, counts, types     B C T V  what is received
  ///   d s r      destination, source, root      m w o  communicator, window, operation
  ///   n q        number and array of requests   f i k x  flag, index, number and array of indices
  ///   p          partitions                     S e  session that is opened, that is ended
  ///   .          anything else
  const char* layout;
  void (*measure)(const PmCall* call, PmTransfer* transfer); ///< After the call has succeeded.
  void (*before)(PmCall* call);
  void (*after)(PmCall* call);
} PmOperation;

/// Ended by an operation without a name.
extern const PmOperation pm_point_to_point_operations[];
extern const PmOperation pm_collective_operations[];
extern const PmOperation pm_request_operations[];
extern const PmOperation pm_environment_operations[];

/// The runtime's view of a PmMpiCall.
struct PmCall {
  union PmArgument arguments[pm_mpi_max_arguments];
  PmFrame frame;
  const PmOperation* operation; ///< Null if the call is only timed.
  PmMode mode;
  uint32_t last; ///< Index of the last argument, not counting Fortran's error code.
  bool fortran;
  bool f08;
  bool descriptors;
  bool large_counts;
  bool while_running; ///< MPI was running when the call began.
  int error_code;     ///< Stands in for the one that mpi_f08 lets the program omit.
  PmHandle* requests; ///< As they were before the call, which may null them.
  void* heap;
  uint64_t entered_at; ///< Ticks.
  uint64_t left_at;
  uint64_t last_post; ///< Among the requests that the call has completed; 0 if none.
  uint64_t scratch[34];
};

// arguments.c. A `role` is a letter of the layout.

bool pm_has(const PmCall* call, char role);
void* pm_pointer(const PmCall* call, char role);
int pm_int(const PmCall* call, char role);
PmHandle pm_handle(const PmCall* call, char role, PmHandleKind kind);
/// An element of an array of handles in the program's memory.
PmHandle pm_handle_at(const PmCall* call, const void* array, int index, PmHandleKind kind);
const void* pm_handle_address(const PmCall* call, const void* array, int index);
uint64_t pm_count(const PmCall* call, char role);
uint64_t pm_count_at(const PmCall* call, char role, int index);
/// Does not look at the type if the count is 0.
uint64_t pm_bytes(const PmCall* call, uint64_t count, char type_role);
bool pm_in_place(const PmCall* call, char role);

/// Memory until the end of the call, or null. Once a call.
void* pm_scratch(PmCall* call, size_t size);

/// Has the call write its statuses to `storage` if the program ignores them.
void pm_request_statuses(PmCall* call, void* storage);

/// What the call's indices call the first request of an array.
int pm_first_index(const PmCall* call);

// world.c

/// Finds the library, and notices if MPI_Init has been called.
void pm_look_for_mpi(void);
void pm_open_session(PmHandle handle);
/// To be called while the session is still valid.
void pm_close_session(PmHandle handle);
/// To be called after MPI_Finalize and MPI_Session_finalize.
void pm_note_finalize(void);
/// To be called when data has moved although MPI was not seen to start.
void pm_note_unseen_session(void);
/// The world rank of a group's member; negative if it has none.
int pm_translate_rank(PmHandle group, int rank);

// traffic.c

/// Null if memory has run out; the functions below accept that.
PmTraffic* pm_traffic(const PmCall* call, uint32_t metrics);

/// Books a transfer as it is posted. A receive counts with its capacity until pm_book_receipt, so
/// that one completed in code without instrumentation is not lost.
void pm_book(PmTraffic* traffic, const PmTransfer* transfer);

/// Corrects what pm_book assumed, and returns the bytes received.
uint64_t pm_book_receipt(PmTraffic* traffic, const PmTransfer* transfer, const void* status);

void pm_add_partner(PmTraffic* traffic, int world_rank);

// rank_cache.c

/// The rank in MPI_COMM_WORLD of a communicator's or window's peer; negative if it has none.
int pm_world_rank(PmHandleKind kind, PmHandle handle, int rank);

/// To be called when handles may change their meaning.
void pm_forget_ranks(void);

// request_table.c

typedef struct PmRequest {
  PmHandle handle;
  const void* address; ///< Where the program received the handle.
  PmTraffic* poster;
  uint64_t posted_at; ///< Ticks.
  PmTransfer transfer;
  bool persistent;
  bool active;
  struct PmRequest* next;
} PmRequest;

void pm_put_request(const PmRequest* request);

/// Removes a request from the table; false if it is not there.
bool pm_take_request(PmHandle handle, const void* address, PmRequest* request);
