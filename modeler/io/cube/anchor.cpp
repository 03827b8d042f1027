#include "io/cube/anchor.hpp"

#include "core/input_error.hpp"
#include "io/input_file.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <map>

namespace pm::io {
namespace {

std::string_view text_of(pugi::xml_node node, const char* child) {
  return trim(node.child_value(child));
}

class AnchorParser : public pugi::xml_tree_walker {
public:
  AnchorParser(const std::string& name, std::string_view xml) : name_(name), xml_(xml) {}

  Anchor parse() && {
    pugi::xml_document document;
    if (const auto result = document.load_buffer(xml_.data(), xml_.size()); !result)
      fail(result.offset, "malformed XML: " + lower_case(result.description()));
    pugi::xml_node cube = document.child("cube");
    for (const pugi::xml_node region : cube.child("program").children("region"))
      regions_[region.attribute("id").value()] = region;
    anchor_.is_export =
        cube.find_child_by_attribute("attr", "key", "Creator").attribute("value").value() ==
        std::string_view(export_creator);
    cube.traverse(*this);
    if (anchor_.nodes.empty() || threads_.empty())
      throw InputError(name_, "the profile has no call tree or no threads");
    anchor_.ranks = std::max(anchor_.ranks, 1U);
    for (const auto& [id, group] : threads_)
      anchor_.rank_of_thread.push_back(rank_of(groups_[group]));
    return std::move(anchor_);
  }

  bool for_each(pugi::xml_node& node) override {
    if (static_cast<std::size_t>(depth()) > limit::call_depth)
      fail(node.offset_debug(),
           fmt::format("XML is nested deeper than the limit of {}", limit::call_depth));
    const std::string_view tag = node.name();
    if (tag == "metric")
      add_metric(node);
    else if (tag == "cnode")
      add_node(node);
    else if (tag == "locationgroup" || tag == "process")
      add_group(node);
    else if (tag == "location" || tag == "thread")
      add_thread(node);
    return true;
  }

private:
  /// Threads that belong together: those of a process, of a GPU, or of recorded metrics.
  struct Group {
    std::uint32_t last_rank; ///< Its own, or that of the process before it.
    std::string_view creator;
  };

  [[noreturn]] void fail(std::ptrdiff_t offset, const std::string& cause) const {
    const std::string_view before = xml_.substr(0, std::max<std::ptrdiff_t>(offset, 0));
    throw InputError(name_, std::count(before.begin(), before.end(), '\n') + 1, cause);
  }

  void add_metric(pugi::xml_node node) {
    const std::string type = lower_case(node.attribute("type").value());
    if (type.find("derived") == std::string::npos)
      anchor_.metrics.push_back(
          {node.attribute("id").value(), std::string(text_of(node, "uniq_name")),
           lower_case(text_of(node, "dtype")), type == "inclusive", text_of(node, "uom") == "sec"});
  }

  static std::string location_of(pugi::xml_node region) {
    const std::string_view file = region.attribute("mod").value();
    const int line = region.attribute("begin").as_int();
    return file.empty() || line <= 0 ? "" : fmt::format("{}:{}", to_utf8(file), line);
  }

  void add_node(pugi::xml_node element) {
    const auto region = regions_.find(element.attribute("calleeId").value());
    if (region == regions_.end())
      fail(element.offset_debug(), "a node of the call tree refers to an unknown region");
    const auto index = static_cast<std::uint32_t>(anchor_.nodes.size());
    if (index == 0)
      has_added_root_ = anchor_.is_export && text_of(region->second, "role") == added_root_role;
    Anchor::Node node;
    node.call_path = as_one_region(text_of(region->second, "name"));
    node.location = location_of(region->second);
    if (const auto parent = node_indices_.find(element.parent()); parent != node_indices_.end()) {
      node.parent = parent->second;
      if (parent->second > 0 || !has_added_root_)
        node.call_path.insert(0, anchor_.nodes[parent->second].call_path + "->");
      anchor_.nodes[parent->second].children.push_back(index);
    }
    check_size(name_, "the sum of all names", name_bytes_ += node.call_path.size(),
               limit::document_bytes);
    node_indices_[element] = index;
    anchor_.nodes.push_back(std::move(node));
  }

  void add_group(pugi::xml_node group) {
    const std::string_view type = text_of(group, "type");
    std::string_view creator;
    if (type.empty() || type == "process")
      ranks_by_name_.emplace(text_of(group, "name"), anchor_.ranks++);
    else
      creator = group.find_child_by_attribute("attr", "key", "Creating location group")
                    .attribute("value")
                    .value();
    groups_.push_back({std::max(anchor_.ranks, 1U) - 1, trim(creator)});
  }

  /// A GPU's group may stand anywhere among the processes.
  [[nodiscard]] std::uint32_t rank_of(const Group& group) const {
    const auto creator = ranks_by_name_.find(group.creator);
    return group.creator.empty() || creator == ranks_by_name_.end() ? group.last_rank
                                                                    : creator->second;
  }

  void add_thread(pugi::xml_node thread) {
    const pugi::xml_attribute id = thread.attribute(thread.attribute("Id") ? "Id" : "id");
    if (groups_.empty() || !threads_.emplace(id.as_uint(), groups_.size() - 1).second)
      fail(thread.offset_debug(), "a thread has no process, or no identifier of its own");
  }

  const std::string& name_;
  std::string_view xml_;
  Anchor anchor_;
  bool has_added_root_ = false;
  std::map<std::string_view, pugi::xml_node> regions_;
  std::map<pugi::xml_node, std::uint32_t> node_indices_;
  std::vector<Group> groups_;
  std::map<std::string_view, std::uint32_t> ranks_by_name_;
  std::map<unsigned, std::size_t> threads_; ///< The group of each.
  std::size_t name_bytes_ = 0;
};

} // namespace

Anchor parse_anchor(const std::string& name, std::string_view xml) {
  return AnchorParser(name, xml).parse();
}

} // namespace pm::io
