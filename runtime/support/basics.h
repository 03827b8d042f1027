#pragma once

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PM_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t pm_max(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static inline uint64_t pm_min(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static inline bool pm_equal(const char* a, const char* b) {
  return strcmp(a, b) == 0;
}

static inline uint64_t pm_hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U + 1;
  return hash ^ (hash >> 29U);
}

static inline uint64_t pm_hash_text(uint64_t hash, const char* text) {
  for (; *text; ++text)
    hash = pm_hash_word(hash, (unsigned char)*text);
  return hash;
}

static inline void pm_lock(atomic_bool* lock) {
  while (atomic_exchange_explicit(lock, true, memory_order_acquire))
    sched_yield();
}

static inline void pm_unlock(atomic_bool* lock) {
  atomic_store_explicit(lock, false, memory_order_release);
}
