#include "dump/profile.h"

enum { bucket_count = 1024 };

const char* const pm_metric_names[pm_metric_count] = {
    "time",          "sync_time",     "touch_time",   "overlap_time", "simulated_time",
    "comm_size",     "visits",        "blocks",       "bytes",        "messages",
    "partners",      "flops",         "memory_bytes", "heap_bytes",   "peak_rss",
    "touched_bytes", "thread_blocks", "misses:L1",    "misses:L2",    "misses:L3"};

const char* const pm_times_names[pm_times_count] = {"real", "oversubscribed", "simulated",
                                                    "requirements"};

/// Static functions of one name share their counters' ids. Of a loop's weight, trips and bound,
/// which come last and in this order, only what both agree on is kept.
static const char* common_structure(PmArena* arena, const char* kept, const char* other) {
  const char* mine = strstr(kept, ",\"weight\":");
  const char* theirs = mine ? strstr(other, ",\"weight\":") : NULL;
  if (!theirs || pm_equal(mine, theirs))
    return kept;
  const char* trips = strstr(mine, ",\"trips\":");
  if (!trips)
    return kept;
  const char* end = trips + 1 + strcspn(trips + 1, ",");
  if (strncmp(mine, theirs, (size_t)(end - mine)) == 0)
    return pm_copy_span(arena, kept, (size_t)(end - kept));
  return pm_format(arena, "%s,\"trips\":\"unknown\"",
                   pm_copy_span(arena, kept, (size_t)(trips - kept)));
}

static void merge_structure(PmArena* arena, PmSpan* kept, PmSpan other) {
  if (!kept->length || !other.length ||
      (kept->length == other.length &&
       (kept->data == other.data || memcmp(kept->data, other.data, other.length) == 0)))
    return;
  kept->data = common_structure(arena, pm_copy_span(arena, kept->data, kept->length),
                                pm_copy_span(arena, other.data, other.length));
  kept->length = strlen(kept->data);
}

PmSymbol* pm_symbol(PmProfile* profile, PmSymbols* symbols, PmSymbol wanted) {
  if (!symbols->buckets)
    symbols->buckets = (PmSymbol**)pm_allocate(&profile->arena, bucket_count * sizeof(PmSymbol*));
  if (!symbols->buckets)
    return NULL;
  PmSymbol** link = &symbols->buckets[pm_hash_text(0, wanted.name) % bucket_count];
  while (*link && !pm_equal((*link)->name, wanted.name))
    link = &(*link)->next_in_bucket;
  if (*link) {
    merge_structure(&profile->arena, &(*link)->structure, wanted.structure);
    return *link;
  }

  PmSymbol* symbol = pm_allocate(&profile->arena, sizeof *symbol);
  if (!symbol)
    return NULL;
  *symbol = wanted;
  if (symbols->last) {
    symbol->index = symbols->last->index + 1;
    symbols->last->next = symbol;
  } else {
    symbols->first = symbol;
  }
  return *link = symbols->last = symbol;
}

PmPath* pm_child_path(PmProfile* profile, PmPath* parent, const PmSymbol* region) {
  if (!parent || !region)
    return NULL;
  PmPath** link = &parent->first_child;
  while (*link && (*link)->region != region)
    link = &(*link)->next_sibling;
  if (!*link)
    *link = pm_allocate(&profile->arena, sizeof(PmPath));
  if (*link)
    (*link)->region = region;
  return *link;
}

PmShare* pm_share(PmProfile* profile, PmShare** shares, const PmSymbol* counter) {
  if (!counter)
    return NULL;
  PmShare** link = shares;
  while (*link && (*link)->counter != counter)
    link = &(*link)->next;
  if (!*link)
    *link = pm_allocate(&profile->arena, sizeof(PmShare));
  if (*link)
    (*link)->counter = counter;
  return *link;
}

void pm_add_parameter(PmProfile* profile, const char* name, const char* value) {
  PmParameter** link = &profile->parameters;
  while (*link && !pm_equal((*link)->name, name))
    link = &(*link)->next;
  if (*link)
    return;
  *link = pm_allocate(&profile->arena, sizeof(PmParameter));
  if (*link)
    **link = (PmParameter){.name = name, .value = value};
}

void pm_add_derived(PmProfile* profile, PmDerived derived) {
  pm_append_derived(&profile->arena, &profile->derived, derived);
}

void pm_add_leaf(PmShare* share, uint32_t index, uint64_t biased) {
  if (index >= pm_most_leaves)
    return;
  share->leaves[index] = pm_max(share->leaves[index], biased);
  share->leaf_count = (uint32_t)pm_max(share->leaf_count, index + 1);
}

void pm_add_message_sizes(PmPath* path, uint64_t smallest, uint64_t largest) {
  path->smallest_message =
      path->has_message_sizes ? pm_min(path->smallest_message, smallest) : smallest;
  path->largest_message = pm_max(path->largest_message, largest);
  path->has_message_sizes = true;
}
