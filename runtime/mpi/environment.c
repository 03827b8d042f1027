/// Calls that move no data but change what the runtime must know.

#include "mpi/call.h"
#include "run/run.h"

static void note_finalize(PmCall* call) {
  (void)call;
  pm_forget_ranks();
  pm_note_finalize();
}

static void open_session(PmCall* call) {
  pm_open_session(pm_handle_at(call, pm_pointer(call, 'S'), 0, pm_handle_session));
}

static void close_session(PmCall* call) {
  if (pm_pointer(call, 'e'))
    pm_close_session(pm_handle_at(call, pm_pointer(call, 'e'), 0, pm_handle_session));
}

static void dump_before_abort(PmCall* call) {
  (void)call;
  pm_finish("ended by MPI_Abort");
}

static void forget_ranks(PmCall* call) {
  (void)call;
  pm_forget_ranks();
}

const PmOperation pm_environment_operations[] = {
    {"Finalize", "", NULL, NULL, note_finalize},
    {"Session_init", "..S", NULL, NULL, open_session},
    {"Session_finalize", "e", NULL, close_session, note_finalize},
    {"Abort", "", NULL, dump_before_abort, NULL},
    {"Comm_free", "", NULL, NULL, forget_ranks},
    {"Comm_disconnect", "", NULL, NULL, forget_ranks},
    {"Win_free", "", NULL, NULL, forget_ranks},
    {0}};
