/* The referee's engine, for any language that can call C. Link or load
 * lib/unoref/libunoref_engine.so.
 *
 * Messages are those of agent.proto, in protobuf's encoding. One that a call
 * returns, through `message`, has the size that the call returns. It is valid
 * until the thread's next call. Texts are UTF-8, and end with a NUL.
 *
 * A call that fails returns -1 and changes nothing, and unoref_error says why.
 * Handles are positive, and are never used again once they are freed. Any
 * thread may use any handle, and calls on one game or batch wait for each
 * other.
 */
#ifndef UNOREF_ENGINE_C_H_
#define UNOREF_ENGINE_C_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It rises when calls are added. None is ever changed or removed, so any
 * library whose unoref_version is at least this will do. */
#define UNOREF_ENGINE_VERSION 1

#define UNOREF_MAX_SEATS 10
#define UNOREF_VECTOR_SIZE 197
#define UNOREF_ACTION_COUNT 71

int64_t unoref_version(void);

/* Why this thread's last failed call failed. */
const char* unoref_error(void);

/* Takes a handle of any kind. At most 4,194,304 may be open. */
int64_t unoref_free(int64_t handle);

/* ---- A game: one match, with one seat due at a time. ---- */

/* Deals the first round, and returns a handle. `rules` is a preset, changes to
 * it or both: "party, target=200, fault_limit=3". The cards and the decisions'
 * seeds are those of match number `deal` of `unoref run --seed SEED`. */
int64_t unoref_game_new(const char* rules, int64_t seats, const char* seed,
                        int64_t deal);

/* The copy has the same cards to come. */
int64_t unoref_game_copy(int64_t game);

typedef struct UnorefStatus {
  int32_t seats;
  int32_t due;    /* -1 once the round is over. */
  int32_t round;  /* From 1. */
  int32_t winner; /* Who went out in this round, or -1. */
  int32_t over;   /* 1 once the match is over. */
  int32_t scores[UNOREF_MAX_SEATS];
  int32_t ranks[UNOREF_MAX_SEATS]; /* From 1. Final once the match is over. */
} UnorefStatus;

int64_t unoref_game_status(int64_t game, UnorefStatus* status);

/* The DecideRequest that the referee would send to the seat that is due, with
 * its `rules`. Its `id` and `match_id` are 0. */
int64_t unoref_game_decision(int64_t game, const void** message);

/* A DecideRequest with only `legal`: those of the decision, and then the plays
 * of several cards. */
int64_t unoref_game_legal(int64_t game, const void** message);

/* The View of any seat. */
int64_t unoref_game_view(int64_t game, int64_t seat, const void** message);

/* An ObserveRequest, with the events since the seat last answered. */
int64_t unoref_game_ending(int64_t game, int64_t seat, const void** message);

/* An ObserveRequest, with all the round's events so far as the seat saw them.
 * Seat -1 sees every card. */
int64_t unoref_game_events(int64_t game, int64_t seat, const void** message);

/* The Action that a built-in bot, such as "careful", would answer now. */
int64_t unoref_game_ask(int64_t game, const char* bot, const void** message);

/* Answers an Action for the seat that is due. One that is not legal gets the
 * referee's penalty. Returns the Fault, or 0 for none. */
int64_t unoref_game_apply(int64_t game, const void* action, int64_t size);

/* Deals the next round, when a round is over and the match is not. */
int64_t unoref_game_deal(int64_t game);

/* Plays every seat with a built-in bot, to the end of the round or, unless
 * `whole_match` is 0, of the match. */
int64_t unoref_game_play_out(int64_t game, const char* bot,
                             int64_t whole_match);

/* ---- A sampler: the games that agree with all that a seat knows. ---- */

/* Takes a DecideRequest with its `rules`, and returns a handle. If its `events`
 * go back to the start of the round, samples agree with them too. Unless
 * `infer` is 0, they also favour the hands that best explain the other seats'
 * choices. */
int64_t unoref_sampler_new(const void* decision, int64_t size, int64_t infer);

/* 1 if the events are used, and 0 if only the view is. */
int64_t unoref_sampler_informed(int64_t sampler);

/* Returns a new game, in which the decision's seat is due. It has no events
 * from before that. */
int64_t unoref_sampler_sample(int64_t sampler, uint64_t seed);

typedef struct UnorefValue {
  double wins;   /* The share of the playouts in which the seat went out. */
  double points; /* Its mean lead over the others, in the round's points. */
} UnorefValue;

/* Tries each of the `legal` answers of a DecideRequest on the same `playouts`
 * samples, and plays each round out with a built-in bot. `count` is the length
 * of `values`, and must be the number of answers. */
int64_t unoref_sampler_values(int64_t sampler, const void* answers,
                              int64_t size, const char* bot, int64_t playouts,
                              uint64_t seed, UnorefValue* values,
                              int64_t count);

/* ---- A batch: many games that step together, as arrays. ---- */

/* `players` has a name for each seat, between commas: a built-in bot, or
 * "caller". Returns a handle. */
int64_t unoref_batch_new(const char* rules, const char* players, int64_t games,
                         int64_t threads);

/* The caller's arrays, each with a row for each game. docs/training.md has the
 * vector's places and the actions' numbers. */
typedef struct UnorefArrays {
  int64_t games;
  int64_t seats;
  int32_t* due;   /* The seat that the row's vector and mask are for. */
  float* vectors; /* UNOREF_VECTOR_SIZE in a row. */
  uint8_t* masks; /* UNOREF_ACTION_COUNT in a row. */
  uint8_t* over; /* 1 if the match has just ended. Then only a pass is legal. */
  float* rewards; /* By seat: 0, or at the end from -1 (last) to 1 (first). */
} UnorefArrays;

/* Begins every game anew. The first has deal 1 of the seed, the next deal 2...
 */
int64_t unoref_batch_reset(int64_t batch, const char* seed,
                           const UnorefArrays* arrays);

/* Answers an action's number in each game, and plays on until the caller is
 * due again. A game that was over ignores its action, and begins anew. */
int64_t unoref_batch_step(int64_t batch, const int64_t* actions,
                          const UnorefArrays* arrays);

/* Writes the vector of any seat of one game. `size` is UNOREF_VECTOR_SIZE. */
int64_t unoref_batch_vector(int64_t batch, int64_t game, int64_t seat,
                            float* vector, int64_t size);

#ifdef __cplusplus
}
#endif

#endif /* UNOREF_ENGINE_C_H_ */
