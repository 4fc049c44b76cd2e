// What the test programs share. Each runs from this folder.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rollgas.h"

#define CHECK(condition) \
  ((condition) ? (void)0 \
               : (fprintf(stderr, "%s:%d: %s\nlast error: %s\n", __FILE__, __LINE__, #condition, \
                          rollgas_error_message()), \
                  exit(1)))
#define OK(call) CHECK((call) == ROLLGAS_STATUS_OK)
#define ABSENT(call) CHECK((call) == ROLLGAS_STATUS_ABSENT)
#define FAILS(call, status, words) \
  CHECK((call) == ROLLGAS_STATUS_##status && strstr(rollgas_error_message(), words))
#define NUM(value) ((RollgasNum)((value) * 4294967296.0))

static inline bool says(RollgasText text, const char *wanted) {
  return text.length == strlen(wanted) && memcmp(text.data, wanted, text.length) == 0;
}

static inline RollgasId id_in(const RollgasRules *rules, RollgasNameKind kind, const char *name) {
  RollgasId found;
  OK(rollgas_id(rules, kind, name, &found));
  return found;
}

static inline uint64_t checksum_of(const RollgasSim *sim) {
  uint64_t sum;
  OK(rollgas_checksum(sim, &sum));
  return sum;
}

static inline RollgasSim *start_match(const RollgasRules *rules, uint32_t players, uint64_t seed) {
  RollgasSetup *setup;
  RollgasSim *sim;
  OK(rollgas_setup_new(players, seed, &setup));
  OK(rollgas_sim_new(rules, setup, &sim));
  rollgas_setup_free(setup);
  return sim;
}

static inline RollgasActorId actor_of(const RollgasSim *sim, size_t player) {
  RollgasActor actors[16];
  size_t count;
  OK(rollgas_actors(sim, ROLLGAS_LIST(actors), &count));
  CHECK(player < count && actors[player].player == (int32_t)player);
  return actors[player].id;
}

static inline RollgasNum value_of(const RollgasSim *sim, RollgasActorId actor, const char *attribute) {
  RollgasRules *rules;
  RollgasNum value;
  OK(rollgas_sim_rules(sim, &rules));
  OK(rollgas_attribute(sim, actor, id_in(rules, ROLLGAS_NAME_ATTRIBUTE, attribute), &value));
  rollgas_rules_free(rules);
  return value;
}

static inline RollgasFile file_of(const RollgasBytes *bytes) {
  RollgasFile file = {"file", NULL, 0};
  OK(rollgas_bytes_data(bytes, &file.bytes, &file.length));
  return file;
}

static inline RollgasFile text_file(const char *text) {
  RollgasFile file = {"text.toml", (const uint8_t *)text, strlen(text)};
  return file;
}

static inline bool holds(const RollgasBytes *bytes, const char *words) {
  const RollgasFile file = file_of(bytes);
  for (size_t at = 0; at + strlen(words) <= file.length; at++) {
    if (memcmp(file.bytes + at, words, strlen(words)) == 0) return true;
  }
  return false;
}
