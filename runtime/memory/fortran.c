/// Arrays that flang's library allocates, known by their descriptors.

#include "abi.h"

#include <stddef.h>

/// CFI_cdesc_t, as flang's ISO_Fortran_binding.h lays it out.
typedef struct Descriptor {
  const void* address;
  size_t element_bytes;
  int version;
  unsigned char rank;
  signed char type;
  unsigned char attribute;
  unsigned char extra;
  struct {
    ptrdiff_t lower_bound;
    ptrdiff_t extent;
    ptrdiff_t stride;
  } dimensions[];
} Descriptor;

enum { allocatable = 2 };

void pm_rt_array_allocated(const void* descriptor, uint32_t only_allocatable) {
  const Descriptor* array = descriptor;
  if (!array->address || (only_allocatable && array->attribute != allocatable))
    return;
  uint64_t size = array->element_bytes;
  for (unsigned i = 0; i < array->rank; ++i)
    size *= array->dimensions[i].extent > 0 ? (uint64_t)array->dimensions[i].extent : 0;
  pm_rt_allocated(array->address, size);
}

void pm_rt_array_freeing(const void* descriptor, uint32_t only_allocatable) {
  const Descriptor* array = descriptor;
  if (!only_allocatable || array->attribute == allocatable)
    pm_rt_freeing(array->address);
}
