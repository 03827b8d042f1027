/// Writes the format of docs/dump-format.md. merge.c reads exactly this layout.

#include "dump/profile.h"

static void write_run(const PmProfile* profile, PmText* json) {
  pm_append(json,
            "{\"format\":\"priormodel-dump\",\"version\":1,\n"
            "\"run\":\"%x\",\"ranks\":%u,\"first_rank\":%u,\"rank_count\":%u,\n\"parameters\":{",
            profile->run, profile->ranks, profile->first_rank, profile->rank_count);
  for (const PmParameter* parameter = profile->parameters; parameter; parameter = parameter->next)
    pm_append(json, "\"%s\":%s%s", parameter->name, parameter->value, parameter->next ? "," : "");
  pm_append(json, "},\n");
  for (const PmDerived* derived = profile->derived; derived; derived = derived->next)
    pm_append(json, "%s\"%s\":{\"value\":%s,\"definition\":\"%s\"}%s",
              derived == profile->derived ? "\"derived\":{" : "", derived->name, derived->value,
              derived->definition, derived->next ? "," : "},\n");
  if (profile->parameter_error)
    pm_append(json, "\"parameter_error\":\"%s\",\n", profile->parameter_error);
  if (profile->partial)
    pm_append(json, "\"partial\":\"%s\",\n", profile->partial);
  if (profile->no_times)
    pm_append(json, "\"no_times\":\"%s\",\n", profile->no_times);
  pm_append(json,
            "\"times\":\"%s\",\"host\":\"%s\",\"cores\":%u,\"threads\":%u,\n"
            "\"build\":\"%s\",\"overhead_per_call\":%f,\n",
            pm_times_names[profile->times], profile->host, profile->cores, profile->threads,
            profile->build, profile->no_times ? 0 : profile->overhead_per_call);
}

static void write_member(const char* name, uint64_t value, PmText* json) {
  if (value)
    pm_append(json, "\"%s\":%u,\n", name, value);
}

static void write_host(const PmProfile* profile, PmText* json) {
  for (uint32_t i = 0; i < profile->caches.count; ++i) {
    const PmCache* cache = &profile->caches.levels[i];
    pm_append(json, "%s{\"level\":%u,\"bytes\":%u,\"cpus\":%u}%s", i ? "" : "\"caches\":[",
              cache->level, cache->bytes, cache->cpus,
              i + 1 < profile->caches.count ? "," : "],\n");
  }
  write_member("line_bytes", profile->caches.line_bytes, json);
  write_member("host_memory", profile->host_memory, json);
  write_member("host_ranks", profile->host_ranks, json);
  write_member("team", profile->team, json);
  if (profile->probe_stop)
    pm_append(json, "\"probe\":{\"stopped\":\"%s\",\"seconds\":%f},\n", profile->probe_stop,
              profile->probe_time);
}

static void write_symbols(const char* list, const char* key, const PmSymbols* symbols,
                          PmText* json) {
  pm_append(json, "\"%s\":[", list);
  for (const PmSymbol* symbol = symbols->first; symbol; symbol = symbol->next) {
    pm_append(json, "\n{\"%s\":\"%s\"", key, symbol->name);
    if (*symbol->file)
      pm_append(json, ",\"file\":\"%s\",\"line\":%u", symbol->file, symbol->line);
    if (symbol->structure.length) {
      pm_append(json, ",");
      pm_append_span(json, symbol->structure.data, symbol->structure.length);
    }
    pm_append(json, symbol->next ? "}," : "}");
  }
  pm_append(json, "],\n");
}

static void write_counters(const PmPath* path, PmText* json) {
  bool any = false;
  for (const PmShare* share = path->shares; share; share = share->next) {
    if (!share->value.sum)
      continue;
    pm_append(json, "%s[%u,%u,%u]", any ? "," : ",\"counters\":[", share->counter->index,
              share->value.sum, share->value.max);
    any = true;
  }
  pm_append(json, any ? "]" : "");
}

static void write_leaf(uint64_t biased, bool is_real, PmText* json) {
  if (!biased) // The loop always ended before the test that has it.
    pm_append(json, ",0");
  else if (biased < PM_LEAF_BIAS)
    pm_append(json, is_real ? ",-%f" : ",-%u", PM_LEAF_BIAS - biased);
  else
    pm_append(json, is_real ? ",%f" : ",%u", biased - PM_LEAF_BIAS);
}

static bool has_leaves_and(const PmShare* share, const char* member) {
  const PmSpan structure = share->counter->structure;
  return share->leaf_count && memmem(structure.data, structure.length, member, strlen(member));
}

static void write_loops(const PmPath* path, PmText* json) {
  bool any = false;
  for (const PmShare* share = path->shares; share; share = share->next) {
    if (!share->entries.sum)
      continue;
    pm_append(json, "%s[%u,%u,%u", any ? "," : ",\"loops\":[", share->counter->index,
              share->entries.sum, share->entries.max);
    const bool bounded = has_leaves_and(share, ",\"bound\":");
    for (uint32_t leaf = 0; bounded && leaf < share->leaf_count; ++leaf)
      write_leaf(share->leaves[leaf], false, json);
    pm_append(json, "]");
    any = true;
  }
  pm_append(json, any ? "]" : "");
}

static void write_conversions(const PmPath* path, PmText* json) {
  bool any = false;
  for (const PmShare* share = path->shares; share; share = share->next) {
    if (share->entries.sum || !has_leaves_and(share, "\"kind\":\"body\""))
      continue;
    pm_append(json, "%s[%u", any ? "," : ",\"conversions\":[", share->counter->index);
    for (uint32_t leaf = 0; leaf < share->leaf_count; ++leaf)
      write_leaf(share->leaves[leaf], true, json);
    pm_append(json, "]");
    any = true;
  }
  pm_append(json, any ? "]" : "");
}

static void write_slices(const PmPath* path, PmText* json) {
  for (const PmSlice* slice = path->slices; slice; slice = slice->next) {
    pm_append(json, "%s[%f", slice == path->slices ? ",\"slices\":[" : "", slice->nanoseconds);
    for (const PmShare* share = slice->shares; share; share = share->next)
      pm_append(json, ",%u,%u", share->counter->index, share->value.sum);
    pm_append(json, slice->next ? "]," : "]]");
  }
}

static void write_measurements(const PmPath* path, bool with_time, PmText* json) {
  const char* separator = "";
  pm_append(json, "\"metrics\":{");
  for (unsigned metric = with_time ? 0 : pm_metric_overlap_time + 1; metric < pm_metric_count;
       ++metric) {
    if (!(path->metrics >> metric & 1U))
      continue;
    pm_append(json, metric < pm_metric_visits ? "%s\"%s\":[%f,%f]" : "%s\"%s\":[%u,%u]", separator,
              pm_metric_names[metric], path->values[metric].sum, path->values[metric].max);
    separator = ",";
  }
  pm_append(json, "}");
  write_counters(path, json);
  write_loops(path, json);
  write_conversions(path, json);
  if (with_time)
    write_slices(path, json);
  if (path->has_message_sizes)
    pm_append(json, ",\"message_bytes\":[%u,%u]", path->smallest_message, path->largest_message);
  if (path->unclocked_visits)
    pm_append(json, ",\"unclocked_visits\":%u", path->unclocked_visits);
}

/// `written` counts the paths so far, of which `parent` is the last.
static void write_children(const PmProfile* profile, const PmPath* parent, uint64_t* written,
                           PmText* json) {
  const uint64_t parent_index = *written - 1;
  for (const PmPath* path = parent->first_child; path; path = path->next_sibling) {
    pm_append(json, parent->region ? "%s\n{\"parent\":%u," : "%s\n{\"parent\":-1,",
              *written ? "," : "", parent_index);
    pm_append(json, "\"region\":%u,\"ranks\":%u,", path->region->index, path->ranks);
    write_measurements(path, profile->times < pm_times_simulated && !profile->no_times, json);
    pm_append(json, "}");
    ++*written;
    write_children(profile, path, written, json);
  }
}

void pm_write_profile(const PmProfile* profile, PmText* json) {
  // Most of a C++ program's dump, which is not worth copying again as the text grows.
  size_t structure_bytes = 0;
  for (const PmSymbol* counter = profile->counters.first; counter; counter = counter->next)
    structure_bytes += counter->structure.length;
  pm_reserve(json, structure_bytes);
  write_run(profile, json);
  write_host(profile, json);
  write_symbols("regions", "name", &profile->regions, json);
  write_symbols("counters", "id", &profile->counters, json);
  pm_append(json, "\"paths\":[");
  uint64_t written = 0;
  write_children(profile, &profile->root, &written, json);
  pm_append(json, "]}\n");
}
