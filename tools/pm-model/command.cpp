#include "command.hpp"

#include <unistd.h>

#include <chrono>
#include <iostream>

namespace pm {
namespace {

/// Counts files on a terminal, once reading takes long enough to notice, and leaves no trace.
class ProgressLine {
public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void update(std::size_t done, std::size_t total) {
    if (done == total) {
      clear();
    } else if (Clock::now() >= next_update_) {
      next_update_ = Clock::now() + interval;
      is_shown_ = true;
      std::cerr << "\rReading files: " << done << " of " << total << std::flush;
    }
  }

  void clear() {
    if (std::exchange(is_shown_, false))
      std::cerr << "\r\033[K";
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{100};

  Clock::time_point next_update_ = Clock::now() + interval;
  bool is_shown_ = false;
};

Command::Document ask(const Command::Answer& answer, Arguments& arguments) {
  ProgressLine line;
  Command::Listener listener;
  listener.warning = [&](const std::string& message) {
    line.clear();
    std::cerr << "pm-model: warning: " << message << '\n';
  };
  if (arguments.shows_progress && isatty(STDERR_FILENO) != 0)
    listener.progress = [&](std::size_t done, std::size_t total) { line.update(done, total); };
  return answer(arguments, listener);
}

/// The library's name for `-o,--out` or `name` is the last one, without dashes.
std::string option_name(const std::string& names) {
  return names.substr(names.find_first_not_of('-', names.rfind(',') + 1));
}

} // namespace

Command::Command(CLI::App& app, const char* name, const char* description)
    : app_(*app.add_subcommand(name, description)) {}

CLI::Option* Command::input(const char* name) {
  const auto add = [to = arguments_](const std::string& path) { to->paths.emplace_back(path); };
  return app_
      .add_option_function<std::string>(name, add,
                                        "A folder of dumps or profiles, or a file of measurements")
      ->required()
      ->type_name("PATH");
}

CLI::Option* Command::more_inputs(const char* name) {
  const auto add = [to = arguments_](const std::vector<std::string>& paths) {
    to->paths.insert(to->paths.end(), paths.begin(), paths.end());
  };
  return app_
      .add_option_function<std::vector<std::string>>(
          name, add, "More dumps or profiles; dumps give their counts to any other input")
      ->type_name("PATH");
}

CLI::Option* Command::value(const std::string& names, const char* type, const char* description) {
  const auto add = [to = arguments_, name = option_name(names)](const std::string& text) {
    to->options.emplace_back(name, text);
  };
  return app_.add_option_function<std::string>(names, add, description)->type_name(type);
}

CLI::Option* Command::values(const std::string& names, const char* type, const char* description) {
  const auto add = [to = arguments_,
                    name = option_name(names)](const std::vector<std::string>& texts) {
    for (const std::string& text : texts)
      to->options.emplace_back(name, text);
  };
  return app_.add_option_function<std::vector<std::string>>(names, add, description)
      ->type_name(type)
      ->allow_extra_args(false);
}

CLI::Option* Command::flag(const std::string& names, const char* description) {
  return stands_for(names, option_name(names), "true", description);
}

CLI::Option* Command::stands_for(const std::string& flag, const std::string& name,
                                 const char* value, const char* description) {
  return app_.add_flag_callback(
      flag, [to = arguments_, name, value] { to->options.emplace_back(name, value); }, description);
}

CLI::Option* Command::out(const char* description, const char* usual) {
  arguments_->out = usual;
  arguments_->names_out = !arguments_->out.empty();
  return app_.add_option("-o,--out", arguments_->out, description)->type_name("FILE");
}

void Command::answers(Answer answer, const char* lead) {
  app_.callback([arguments = arguments_, answer = std::move(answer), lead] {
    const Document document = ask(answer, *arguments);
    if (!document.remark.empty())
      std::cerr << lead << document.remark;
    if (arguments->out.empty() || arguments->out == "-") {
      std::cout << document.text;
    } else {
      document.write(arguments->out);
      if (arguments->names_out)
        std::cerr << "pm-model: wrote " << arguments->out << '\n';
    }
    if (!document.passed)
      throw CheckFailed();
  });
}

void Command::answers(Document (*answer)(const priormodel::Input&, const priormodel::Options&,
                                         const Listener&),
                      const char* lead) {
  answers(
      [answer](Arguments& arguments, const Listener& listener) {
        return answer(arguments.input(), arguments.options, listener);
      },
      lead);
}

} // namespace pm
