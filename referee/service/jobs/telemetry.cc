#include "referee/service/jobs/telemetry.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <iostream>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "referee/platform/threads/mutex.h"

namespace unoref {
namespace {

struct Metrics {
  static Metrics& Get() {
    static auto* const kMetrics = new Metrics();
    return *kMetrics;
  }

  prometheus::Family<prometheus::Counter>& Counters(const char* name,
                                                    const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  prometheus::Gauge& Gauge(const char* name, const char* help) {
    return prometheus::BuildGauge()
        .Name(name)
        .Help(help)
        .Register(registry)
        .Add({});
  }

  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& calls =
      Counters("unoref_calls_total", "gRPC calls, by method and status code");
  prometheus::Counter& matches =
      Counters("unoref_matches_stored_total", "Matches stored").Add({});
  prometheus::Counter& bytes =
      Counters("unoref_log_bytes_stored_total", "Bytes of frames stored")
          .Add({});
  prometheus::Gauge& database_up =
      Gauge("unoref_database_up", "1 if the database answers");
  prometheus::Gauge& running =
      Gauge("unoref_tournaments_running", "Tournaments under way");
  prometheus::Gauge& submissions = Gauge(
      "unoref_submissions_waiting", "Submissions that are yet to be judged");
  prometheus::Gauge& lent =
      Gauge("unoref_agents_connected", "Agents lent by unoref connect");
};

}  // namespace

void Log(const char* event, const Json& fields) {
  Json line = {{"time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(),
                                         absl::UTCTimeZone())},
               {"event", event}};
  line.update(fields);
  std::cerr << Dump(line) + "\n";
}

void LogTrouble(const absl::Status& status) {
  static Mutex mutex;
  static std::string last ABSL_GUARDED_BY(mutex);
  static absl::Time logged ABSL_GUARDED_BY(mutex);
  const MutexLock lock(mutex);
  if (status.message() == last && absl::Now() - logged < absl::Minutes(1))
    return;
  last = std::string(status.message());
  logged = absl::Now();
  Log("trouble", {{"error", last}});
}

void CountCall(const std::string& method, const absl::Status& status) {
  const std::string code = absl::StatusCodeToString(status.code());
  Metrics::Get().calls.Add({{"method", method}, {"code", code}}).Increment();
}

void CountStored(int64_t matches, int64_t bytes) {
  Metrics::Get().matches.Increment(matches);
  Metrics::Get().bytes.Increment(bytes);
}

void CountTasks(int running_tournaments, int waiting_submissions) {
  Metrics::Get().running.Set(running_tournaments);
  Metrics::Get().submissions.Set(waiting_submissions);
}

void SetGauges(bool database_up, int lent_agents) {
  Metrics::Get().database_up.Set(database_up ? 1 : 0);
  Metrics::Get().lent.Set(lent_agents);
}

std::string MetricsText() {
  return prometheus::TextSerializer().Serialize(
      Metrics::Get().registry.Collect());
}

}  // namespace unoref
