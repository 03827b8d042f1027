/// Regions that the program marks through priormodel.h.

#include "support/text.h"
#include "tree/tree.h"

static bool is_marked_as(const PmNode* node, const char* name) {
  return node->parent && node->region->kind == pm_region_marked &&
         pm_equal(node->region->name, name);
}

static PmNode* marked_child(PmThread* thread, const char* name) {
  for (PmNode* child = pm_first_child(thread->current); child; child = child->next_sibling)
    if (is_marked_as(child, name))
      return child;
  if (thread->overflow) // Names may be without number.
    return NULL;
  const PmRegion* region = pm_register_marked(thread, name);
  return region ? pm_node_for(thread, thread->current, region) : NULL;
}

void pm_rt_region_begin(const char* name) {
  PmThread* thread = pm_thread();
  PmNode* node = thread && name && *name ? marked_child(thread, name) : NULL;
  if (!node || node->parent != thread->current)
    return;
  ++node->overdue;
  pm_enter_clocked(thread, node);
}

void pm_rt_region_end(const char* name) {
  static atomic_bool warned;
  PmThread* thread = pm_this_thread;
  if (!thread || !name || !*name)
    return;
  PmNode* node = thread->current;
  while (node->parent && node->region->kind == pm_region_marked && !is_marked_as(node, name))
    node = node->parent;
  const bool found = is_marked_as(node, name);
  if ((!found || node != thread->current) && !thread->overflow && !atomic_exchange(&warned, true))
    pm_warn("pm_region_end(\"%s\") was called in \"%s\"; %s. Further mismatches are not reported",
            name, thread->current->region->name,
            found ? "the regions inside it end too" : "it is ignored");
  if (found) {
    thread->current = node->parent;
    pm_charge(thread, node->parent);
  }
}
