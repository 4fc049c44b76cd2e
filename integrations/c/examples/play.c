// Plays an input log and prints the checksum, as `rollgas run` does.
//
//     play RULES LOG [ROLLBACK]
//
// With ROLLBACK, each tick first goes back that many frames, as a rollback netcode would.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "rollgas.h"

enum { MOST_PLAYERS = 64, MOST_ROLLBACK = 32, LEDGER_CAPACITY = 1024 };

static void must(RollgasStatus status) {
  if (status < 0) {
    fprintf(stderr, "%s\n", rollgas_error_message());
    exit(2);
  }
}

int main(int argc, char **argv) {
  uint32_t rollback = argc == 4 ? (uint32_t)strtoul(argv[3], NULL, 10) : 0;
  if (argc < 3 || argc > 4 || rollback > MOST_ROLLBACK) {
    fprintf(stderr, "usage: play RULES LOG [ROLLBACK, up to %d]\n", MOST_ROLLBACK);
    return 2;
  }

  RollgasRules *rules;
  RollgasLog *log;
  RollgasPad pads[MOST_PLAYERS];
  size_t players;
  uint32_t frames;
  must(rollgas_rules_load(argv[1], &rules));
  must(rollgas_log_load(rules, argv[2], &log));
  must(rollgas_log_frames(log, &frames));
  must(rollgas_log_pads(log, 0, ROLLGAS_LIST(pads), &players));

  RollgasSetup *setup;
  RollgasSim *sim;
  RollgasLedger *ledger;
  const uint32_t local_player = 0;
  must(rollgas_setup_new((uint32_t)players, 0, &setup));
  must(rollgas_sim_new(rules, setup, &sim));
  must(rollgas_ledger_new(&local_player, 1, LEDGER_CAPACITY, &ledger));

  // The state that each of the latest frames starts from.
  RollgasSnapshot *ring[MOST_ROLLBACK + 1];
  const uint32_t slots = rollback + 1;
  for (uint32_t slot = 0; slot < slots; slot++) must(rollgas_snapshot_new(sim, &ring[slot]));

  static RollgasNotice notices[2 * LEDGER_CAPACITY];
  uint64_t shown = 0;
  for (uint32_t present = 0; present < frames; present++) {
    const uint32_t oldest = present < rollback ? 0 : present - rollback;
    if (rollback > 0) must(rollgas_restore(sim, ring[oldest % slots]));
    for (uint32_t frame = oldest; frame <= present; frame++) {
      must(rollgas_log_pads(log, frame, ROLLGAS_LIST(pads), &players));
      must(rollgas_log_give_commands(log, sim));
      must(rollgas_step(sim, pads, sizeof *pads, players));
      must(rollgas_ledger_record(ledger, sim));
      must(rollgas_save(sim, ring[(frame + 1) % slots]));
    }

    size_t count;
    must(rollgas_ledger_settle(ledger, oldest));
    must(rollgas_ledger_notices(ledger, ROLLGAS_LIST(notices), &count));
    for (size_t i = 0; i < count; i++) {
      if (notices[i].change == ROLLGAS_CHANGE_STARTED) shown++;  // An engine plays it here.
    }
  }

  uint64_t checksum;
  must(rollgas_checksum(sim, &checksum));
  printf("frames       %" PRIu32 "\n", frames);
  printf("shown        %" PRIu64 "\n", shown);
  printf("checksum     %016" PRIx64 "\n", checksum);

  for (uint32_t slot = 0; slot < slots; slot++) rollgas_snapshot_free(ring[slot]);
  rollgas_ledger_free(ledger);
  rollgas_sim_free(sim);
  rollgas_setup_free(setup);
  rollgas_log_free(log);
  rollgas_rules_free(rules);
  return 0;
}
