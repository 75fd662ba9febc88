// The calls about teams' entries, before the final. An upload is a submission.

#pragma once

#include "referee/service/server/tournaments.h"
#include "storage/contests.h"
namespace unoref {

absl::StatusOr<api::ListEntriesResponse> ListEntries(Database& database,
                                                     const Caller& caller,
                                                     const std::string& name);

absl::StatusOr<api::PickEntryResponse> PickEntry(
    Database& database, const Caller& caller,
    const api::PickEntryRequest& request);

absl::StatusOr<api::StartPracticeResponse> StartPractice(
    Database& database, Tournaments& tournaments, const Caller& caller,
    const api::StartPracticeRequest& request);

absl::StatusOr<api::ExtendDeadlineResponse> ExtendDeadline(
    Database& database, const Caller& caller,
    const api::ExtendDeadlineRequest& request);

}  // namespace unoref
