#include "run/loads.h"

#include "run/run.h"
#include "support/files.h"

#include <link.h>
#include <linux/memfd.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): from the C++ ABI.
extern int __cxa_atexit(void (*function)(void*), void* argument, void* library);
extern void __cxa_finalize(void* library);
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

typedef enum Place { in_executable, in_linked_library, in_opened_library } Place;

static Place place;
static bool is_exiting;
/// The segment with the runtime's data.
static uintptr_t data_start;
static uintptr_t data_size;

static bool holds_runtime(const struct dl_phdr_info* object) {
  const uintptr_t address = (uintptr_t)&place - object->dlpi_addr;
  for (size_t i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr)* segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz) {
      data_start = object->dlpi_addr + segment->p_vaddr;
      data_size = segment->p_memsz;
      return true;
    }
  }
  return false;
}

/// The list has the program, its libraries, the dynamic loader, and then what dlopen has added.
static int find_place(struct dl_phdr_info* object, size_t size, void* past_loader) {
  (void)size;
  if (!holds_runtime(object)) {
    *(bool*)past_loader |= !getauxval(AT_BASE) || object->dlpi_addr == getauxval(AT_BASE);
    return 0;
  }
  if ((uintptr_t)object->dlpi_phdr != getauxval(AT_PHDR))
    place = *(bool*)past_loader ? in_opened_library : in_linked_library;
  return 1;
}

static void note_exit(void* unused) {
  (void)unused;
  is_exiting = true;
}

void pm_library_start(void) {
  bool past_loader = false;
  // SimGrid opens a copy of the program for each rank.
  if (pm_run.simulated)
    place = in_linked_library;
  else
    dl_iterate_phdr(find_place, &past_loader);
  // exit runs this before any destructor. dlclose does not, since the handle is not the library's.
  if (place == in_opened_library)
    __cxa_atexit(note_exit, NULL, &is_exiting);
}

bool pm_library_stop(void) {
  if (place != in_opened_library || is_exiting)
    return false;
  __cxa_finalize(&is_exiting);
  return true;
}

bool pm_is_in_executable(void) {
  return place == in_executable;
}

bool pm_lasts_with_runtime(const void* address) {
  return (uintptr_t)address - data_start < data_size;
}

/// The note is an empty mapping with this name. It outlives the library and holds no descriptor.
static const char* name_of_note(PmArena* scratch) {
  return pm_format(scratch, "priormodel.%x", pm_hash_word(pm_run.process, pm_run.tree));
}

bool pm_library_has_reported(void) {
  if (place != in_opened_library)
    return false;
  PmArena scratch = {0};
  PmText mappings = {.arena = &scratch};
  const bool found =
      pm_read_file("/proc/self/maps", &mappings) && strstr(mappings.data, name_of_note(&scratch));
  pm_release(&scratch);
  return found;
}

void pm_library_note_report(void) {
  if (place != in_opened_library)
    return;
  PmArena scratch = {0};
  const int file = (int)syscall(SYS_memfd_create, name_of_note(&scratch), MFD_CLOEXEC);
  if (file >= 0) {
    // NOLINTNEXTLINE(bugprone-unused-return-value): it is found by its name, and stays.
    (void)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, file, 0);
    close(file);
  }
  pm_release(&scratch);
}
