/// Calls that move no data but change what the runtime must know.

#include "mpi/call.h"
#include "run/run.h"

static void note_finalize(PmCall* call) {
  (void)call;
  pm_run.mpi_finalized = true;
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
    {"Finalize", "", NULL, NULL, note_finalize}, {"Abort", "", NULL, dump_before_abort, NULL},
    {"Comm_free", "", NULL, NULL, forget_ranks}, {"Comm_disconnect", "", NULL, NULL, forget_ranks},
    {"Win_free", "", NULL, NULL, forget_ranks},  {0}};
