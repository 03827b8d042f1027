// The options for reading and modeling an input, which most commands take.

#include "command.hpp"

namespace pm {

void Command::modeling_options() {
  value("--method", "{auto,prior,classic,dnn}",
        "Where terms come from; auto (the default) uses priors wherever there are counts");
  value("--measure", "{robust,mean,median,minimum,maximum}",
        "What stands for a point's repetitions; robust (the default) uses them all");
  stands_for("--median", "measure", "median", "")->group(""); // Extra-P's older spelling.
  value("--oversubscribed-times", "{auto,use,ignore}",
        "Times of runs with more ranks than cores; auto leaves them out if others suffice");
  values("--where", "NAME=VALUE,...",
         "Use only the runs with these values, such as p=8 or method=cg");
  value("--ranks-parameter", "NAME",
        "The parameter that is the number of ranks (default: p, ranks or the like)");
  values("--assume", "FILE:LINE=TRIPS",
         "Trips per entry of the loop there, a number or an expression; may be repeated");
  values("--derive", "NAME=EXPRESSION",
         "A value that counts may follow, such as V=nx*ny*nz; may be repeated");
  values("--tune", "NAME=VALUE,...",
         "Change constants of the search for counts' formulas, such as window=8");
  value("--threads", "N", "Threads to model with (default: every core)");
  reading_options();
}

void Command::reading_options() {
  for (CLI::Option* option :
       {value("--ranks", "{mean,max,sum}",
              "How the ranks of a run become one value (default: mean)"),
        value("--scaling", "{weak,weak_threaded,strong}",
              "As in Extra-P: the mean of all threads, of busy ones, or their sum"),
        values("--noise-free", "METRIC,", "Metrics that are counts, and so serve as priors"),
        flag("--include-partial", "Use runs that ended early too"),
        values("--parameters", "NAME,",
               "The parameters: columns of a table, or Caliper's metadata as KEY or NAME=KEY"),
        value("--ranks-per-node", "N", "Of the timed runs, if the input does not tell"),
        value("--metric", "NAME", "The cost to rank and predict (default: the time)"),
        value("--decimal", "{point,comma}", "The decimal mark of a table (default: detected)"),
        app_.add_flag_callback(
            "--disable-progress", [to = arguments_] { to->shows_progress = false; },
            "Do not count the files read")})
    option->group("Input");
  // Extra-P needs this flag to keep repetitions; they are always kept here.
  app_.add_flag("--keep-values")->group("");

  for (CLI::Option* option :
       {values("--counts", "DUMPS", "Take the counts from these dumps"),
        values("--rename", "OLD=NEW,", "Give a parameter the name that it has in the dumps"),
        values("--given", "NAME=VALUE,", "The value of a parameter in the input that lacks it"),
        values("--match", "REGION=FUNCTION",
               "A timed region is this function, or the loop at FILE:LINE"),
        values("--steps", "COUNTED:TIMED", "Scale the counts of the main loop to the timed steps")})
    option->group("Joining the counts of dumps with other times");
  input_formats();
}

void Command::input_formats() {
  const std::pair<const char*, const char*> formats[] = {
      {"dumps", "PriorModel dumps"},          {"text", "Extra-P text"},
      {"json", "Extra-P JSON or JSON Lines"}, {"talpas", "TaLPas"},
      {"cube", "Score-P profiles"},           {"caliper", "Caliper profiles"},
      {"experiment", "An .extra-p file"},     {"extra-p-3", "An experiment of Extra-P 3"},
      {"csv", "A CSV or TSV table"}};
  for (const auto& [name, description] : formats)
    stands_for(std::string("--") + name, "input-format", name, description)
        ->group("Input format (detected unless given)");
}

} // namespace pm
