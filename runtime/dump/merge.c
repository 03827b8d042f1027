/// Reads back what write.c wrote for other ranks. It is no general JSON parser.

#include "dump/profile.h"

#include <stdarg.h>

typedef struct Reader {
  PmProfile* profile;
  const char* at;
  uint64_t capacity; ///< Of each of the three tables.
  const PmSymbol** regions;
  const PmSymbol** counters;
  PmPath** paths;
  bool precedes; ///< Its ranks come before the profile's.
} Reader;

static const char* scan_string(Reader* reader, const char* at, const char* ends,
                               const char** value) {
  const char* begin = at;
  while (*at && !strchr(ends, *at))
    at += at[0] == '\\' && at[1] ? 2 : 1;
  *value = pm_copy_span(&reader->profile->arena, begin, (size_t)(at - begin));
  return at;
}

/// Up to the brace that closes the object.
static const char* scan_members(Reader* reader, const char* at, PmSpan* value) {
  const char* begin = at;
  bool quoted = false;
  for (int depth = 0; *at; at += at[0] == '\\' && at[1] ? 2 : 1) {
    quoted ^= *at == '"';
    depth += quoted ? 0 : (*at == '{') - (*at == '}');
    if (depth < 0)
      break;
  }
  const size_t length = (size_t)(at - begin);
  const char* copy = pm_copy_span(&reader->profile->arena, begin, length);
  *value = (PmSpan){copy, *copy ? length : 0};
  return at;
}

static const char* scan_number(const char* at, uint64_t* value) {
  const char* begin = at;
  for (*value = 0; (*at >= '0' && *at <= '9') || *at == '.'; ++at)
    if (*at != '.')
      *value = *value * 10 + (uint64_t)(*at - '0');
  return at == begin ? NULL : at;
}

/// Consumes `pattern` whole or not at all, and then a comma if there is one. `%u` reads a whole or
/// fixed-point number, `%s` the inside of a string, `%v` the text of a member's value, and `%m` the
/// remaining members of an object.
static bool scan(Reader* reader, const char* pattern, ...) {
  va_list values;
  va_start(values, pattern);
  const char* at = reader->at + (*reader->at == '\n');
  for (; at && *pattern; ++pattern) {
    if (*pattern != '%')
      at = *at == *pattern ? at + 1 : NULL;
    else if (*++pattern == 'u')
      at = scan_number(at, va_arg(values, uint64_t*));
    else if (*pattern == 'm')
      at = scan_members(reader, at, va_arg(values, PmSpan*));
    else
      at = scan_string(reader, at, *pattern == 's' ? "\"" : ",}", va_arg(values, const char**));
  }
  va_end(values);
  if (at)
    reader->at = at + (*at == ',');
  return at != NULL;
}

static unsigned index_of(const char* name, const char* const* names, unsigned count) {
  unsigned index = 0;
  while (index < count && !pm_equal(name, names[index]))
    ++index;
  return index;
}

static void read_host(Reader* reader, PmProfile* other) {
  if (scan(reader, "\"caches\":[")) {
    for (PmCache cache; other->caches.count < pm_most_caches &&
                        scan(reader, "{\"level\":%u,\"bytes\":%u,\"cpus\":%u}", &cache.level,
                             &cache.bytes, &cache.cpus);)
      other->caches.levels[other->caches.count++] = cache;
    scan(reader, "]");
  }
  scan(reader, "\"line_bytes\":%u", &other->caches.line_bytes);
  scan(reader, "\"host_memory\":%u", &other->host_memory);
  scan(reader, "\"host_ranks\":%u", &other->host_ranks);
  scan(reader, "\"team\":%u", &other->team);
  scan(reader, "\"probe\":{\"stopped\":\"%s\",\"seconds\":%u}", &other->probe_stop,
       &other->probe_time);
}

static bool merge_run(Reader* reader) {
  PmProfile* profile = reader->profile;
  const char* name = NULL;
  const char* value = NULL;
  uint64_t ranks = 0;
  uint64_t first = 0;
  uint64_t count = 0;
  if (!scan(reader,
            "{\"format\":\"priormodel-dump\",\"version\":1,\n"
            "\"run\":\"%s\",\"ranks\":%u,\"first_rank\":%u,\"rank_count\":%u,\n\"parameters\":{",
            &name, &ranks, &first, &count))
    return false;
  const bool precedes = first + count == profile->first_rank;
  if (ranks != profile->ranks || (!precedes && first != profile->first_rank + profile->rank_count))
    return false;
  profile->first_rank = pm_min(profile->first_rank, first);
  profile->rank_count += count;

  while (scan(reader, "\"%s\":%v", &name, &value))
    pm_add_parameter(profile, name, value);
  scan(reader, "}");
  if (scan(reader, "\"derived\":{")) {
    for (PmDerived derived = {0}; scan(reader, "\"%s\":{\"value\":%v,\"definition\":\"%s\"}",
                                       &derived.name, &derived.value, &derived.definition);)
      pm_add_derived(profile, derived);
    scan(reader, "}");
  }
  if (scan(reader, "\"parameter_error\":\"%s\"", &value))
    profile->parameter_error = value;
  if (scan(reader, "\"partial\":\"%s\"", &value) && (precedes || !profile->partial))
    profile->partial = value;
  scan(reader, "\"no_times\":\"%s\"", &profile->no_times);

  PmProfile other = {0};
  if (!scan(reader,
            "\"times\":\"%s\",\"host\":\"%s\",\"cores\":%u,\"threads\":%u,\n"
            "\"build\":\"%s\",\"overhead_per_call\":%u",
            &value, &other.host, &other.cores, &other.threads, &other.build,
            &other.overhead_per_call))
    return false;
  profile->times = pm_max(profile->times, index_of(value, pm_times_names, pm_times_count - 1));
  profile->threads = pm_max(profile->threads, other.threads);
  read_host(reader, &other);
  profile->team = pm_max(profile->team, other.team);
  profile->probe_time = pm_max(profile->probe_time, other.probe_time);
  if (other.probe_stop && (precedes || !profile->probe_stop))
    profile->probe_stop = other.probe_stop;
  reader->precedes = precedes;
  if (precedes) {
    profile->caches = other.caches;
    profile->host_memory = other.host_memory;
    profile->host_ranks = other.host_ranks;
    profile->host = other.host;
    profile->cores = other.cores;
    profile->build = other.build;
    profile->overhead_per_call = other.overhead_per_call;
  }
  return true;
}

static bool merge_symbols(Reader* reader, PmSymbols* symbols, const PmSymbol** table) {
  const char* key = NULL;
  const char* name = NULL;
  if (!scan(reader, "\"%s\":[", &key))
    return false;
  for (uint64_t i = 0; i < reader->capacity && scan(reader, "{\"%s\":\"%s\"", &key, &name); ++i) {
    PmSymbol symbol = {.name = name, .file = ""};
    scan(reader, "\"file\":\"%s\",\"line\":%u", &symbol.file, &symbol.line);
    if (!scan(reader, "}"))
      scan(reader, "%m}", &symbol.structure);
    table[i] = pm_symbol(reader->profile, symbols, symbol);
  }
  return scan(reader, "]");
}

static void merge_value(PmValue* total, PmValue value) {
  total->sum += value.sum;
  total->max = pm_max(total->max, value.max);
}

static PmShare* share_at(Reader* reader, PmShare** shares, uint64_t index) {
  return index < reader->capacity ? pm_share(reader->profile, shares, reader->counters[index])
                                  : NULL;
}

static bool merge_leaves(Reader* reader, PmShare* share) {
  for (uint32_t leaf = 0; !scan(reader, "]"); ++leaf) {
    const bool negative = scan(reader, "-");
    uint64_t size = 0;
    if (!scan(reader, "%u", &size))
      return false;
    pm_add_leaf(share, leaf, negative ? PM_LEAF_BIAS - size : PM_LEAF_BIAS + size);
  }
  return true;
}

static bool merge_loops(Reader* reader, PmPath* path) {
  PmValue entries = {0};
  for (uint64_t index = 0; scan(reader, "[%u,%u,%u", &index, &entries.sum, &entries.max);) {
    PmShare* share = share_at(reader, &path->shares, index);
    if (!share || !merge_leaves(reader, share))
      return false;
    merge_value(&share->entries, entries);
  }
  return scan(reader, "]");
}

static bool merge_conversions(Reader* reader, PmPath* path) {
  for (uint64_t index = 0; scan(reader, "[%u", &index);) {
    PmShare* share = share_at(reader, &path->shares, index);
    if (!share || !merge_leaves(reader, share))
      return false;
  }
  return scan(reader, "]");
}

static bool merge_slices(Reader* reader, PmPath* path) {
  PmSlice* first = NULL;
  PmSlice** link = &first;
  for (uint64_t nanoseconds = 0; scan(reader, "[%u", &nanoseconds); link = &(*link)->next) {
    *link = pm_allocate(&reader->profile->arena, sizeof(PmSlice));
    if (!*link)
      return false;
    (*link)->nanoseconds = nanoseconds;
    for (uint64_t index = 0, blocks = 0; scan(reader, "%u,%u", &index, &blocks);) {
      PmShare* share = share_at(reader, &(*link)->shares, index);
      if (!share)
        return false;
      share->value.sum = blocks;
    }
    scan(reader, "]");
  }
  if (reader->precedes || !path->slices)
    path->slices = first;
  return scan(reader, "]");
}

static bool merge_measurements(Reader* reader, PmPath* path) {
  const char* name = NULL;
  PmValue value = {0};
  while (scan(reader, "\"%s\":[%u,%u]", &name, &value.sum, &value.max)) {
    const unsigned metric = index_of(name, pm_metric_names, pm_metric_count);
    if (metric == pm_metric_count)
      return false;
    path->metrics |= 1U << metric;
    merge_value(&path->values[metric], value);
  }
  scan(reader, "}");
  if (scan(reader, "\"counters\":[")) {
    for (uint64_t index = 0; scan(reader, "[%u,%u,%u]", &index, &value.sum, &value.max);) {
      PmShare* share = share_at(reader, &path->shares, index);
      if (!share)
        return false;
      merge_value(&share->value, value);
    }
    scan(reader, "]");
  }
  if (scan(reader, "\"loops\":[") && !merge_loops(reader, path))
    return false;
  if (scan(reader, "\"conversions\":[") && !merge_conversions(reader, path))
    return false;
  if (scan(reader, "\"slices\":[") && !merge_slices(reader, path))
    return false;
  if (scan(reader, "\"message_bytes\":[%u,%u]", &value.sum, &value.max))
    pm_add_message_sizes(path, value.sum, value.max);
  if (scan(reader, "\"unclocked_visits\":%u", &value.sum))
    path->unclocked_visits += value.sum;
  return scan(reader, "}");
}

static bool merge_paths(Reader* reader) {
  scan(reader, "\"paths\":[");
  for (uint64_t i = 0; i < reader->capacity && scan(reader, "{\"parent\":"); ++i) {
    uint64_t index = 0;
    uint64_t ranks = 0;
    PmPath* parent = &reader->profile->root;
    if (!scan(reader, "-1"))
      parent = scan(reader, "%u", &index) && index < i ? reader->paths[index] : NULL;
    if (!scan(reader, "\"region\":%u,\"ranks\":%u,\"metrics\":{", &index, &ranks) ||
        index >= reader->capacity)
      return false;
    PmPath* path = pm_child_path(reader->profile, parent, reader->regions[index]);
    if (!path || !merge_measurements(reader, path))
      return false;
    path->ranks += ranks;
    reader->paths[i] = path;
  }
  return scan(reader, "]}");
}

static bool merge(PmProfile* profile, const char* json) {
  Reader reader = {.profile = profile, .at = json};
  for (const char* at = json; (at = strchr(at, '\n')); ++at)
    ++reader.capacity; // Each symbol and path has a line.
  reader.regions =
      (const PmSymbol**)pm_allocate(&profile->arena, reader.capacity * sizeof(PmSymbol*));
  reader.counters =
      (const PmSymbol**)pm_allocate(&profile->arena, reader.capacity * sizeof(PmSymbol*));
  reader.paths = (PmPath**)pm_allocate(&profile->arena, reader.capacity * sizeof(PmPath*));
  return !profile->arena.exhausted && merge_run(&reader) &&
         merge_symbols(&reader, &profile->regions, reader.regions) &&
         merge_symbols(&reader, &profile->counters, reader.counters) && merge_paths(&reader);
}

bool pm_merge_profile(PmProfile* profile, const char* json) {
  PmProfile trial = {.ranks = profile->ranks,
                     .first_rank = profile->first_rank,
                     .rank_count = profile->rank_count};
  const bool readable = merge(&trial, json);
  pm_release(&trial.arena);
  return readable && merge(profile, json);
}
