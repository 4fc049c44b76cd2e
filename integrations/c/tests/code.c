// Game code, and the replays, saves and characters that hold its state.

#include "heat.h"

static HeatIds ids;
static RollgasRules *rules;

static void play(RollgasSim *sim, uint32_t end, RollgasRecorder *recorder) {
  uint32_t frame;
  for (OK(rollgas_frame(sim, &frame)); frame < end; frame++) {
    const RollgasPad pads[2] = {heat_pad(rules, frame), heat_pad(rules, frame)};
    OK(rollgas_step(sim, pads, sizeof *pads, 2));
    if (recorder) OK(rollgas_recorder_record(recorder, sim));
  }
}

static void each_callback_plays_its_part(void) {
  RollgasSim *sim = start_match(rules, 2, 0);
  const RollgasActorId gunner = actor_of(sim, 1);
  RollgasSnapshot *hot;
  RollgasBody body;
  play(sim, 8, NULL);
  CHECK(gun_of(sim, gunner).heat == NUM(4 + 4) && totals_of(sim).frames == 8 && totals_of(sim).vents == 0);
  OK(rollgas_snapshot_new(sim, &hot));
  play(sim, 40, NULL);
  CHECK(value_of(sim, gunner, "Score") == NUM(2 * 8 * 1.5) && totals_of(sim).vents == 2 * 2);
  OK(rollgas_body(sim, gunner, &body, sizeof body));
  CHECK(body.position.x == NUM(1) && body.position.z == NUM(5));

  const uint64_t end = checksum_of(sim);
  OK(rollgas_restore(sim, hot));
  CHECK(gun_of(sim, gunner).heat == NUM(8) && totals_of(sim).frames == 8);
  play(sim, 40, NULL);
  CHECK(checksum_of(sim) == end);

  uint8_t too_much[16];
  FAILS(rollgas_state(sim, too_much, sizeof too_much), ARGUMENT, "has room for 8 bytes");
  rollgas_snapshot_free(hot);
  rollgas_sim_free(sim);
}

static void a_replay_plays_with_the_code(void) {
  RollgasSim *sim = start_match(rules, 2, 3);
  RollgasRecorder *recorder;
  RollgasBytes *bytes;
  OK(rollgas_recorder_new(sim, &recorder));
  FAILS(rollgas_recorder_record(recorder, sim), ARGUMENT, "no frame");
  play(sim, 70, recorder);
  OK(rollgas_recorder_finish(recorder, &bytes));
  FAILS(rollgas_recorder_record(recorder, sim), ARGUMENT, "finished");

  RollgasReplay *replay;
  RollgasReplayInfo about;
  RollgasPlayback *playback, *verified;
  RollgasPlaybackInfo info;
  const RollgasSim *seen;
  RollgasCode *code = heat_code(1, sizeof(Gun), &ids);
  FAILS(rollgas_replay_from_bytes(file_of(bytes).bytes, 3, &replay), FILE, "");
  OK(rollgas_replay_from_bytes(file_of(bytes).bytes, file_of(bytes).length, &replay));
  OK(rollgas_replay_info(replay, &about, sizeof about));
  CHECK(about.end_frame == 70 && about.players == 2 && about.game_version == 1 && !about.damaged);
  FAILS(rollgas_replay_play(replay, NULL, &playback), FILE, "IsHot");
  OK(rollgas_replay_play(replay, code, &playback));
  OK(rollgas_replay_play_under(replay, rules, &verified));
  rollgas_playback_free(verified);
  OK(rollgas_playback_sim(playback, &seen));
  while (rollgas_playback_step(playback) == ROLLGAS_STATUS_OK) {}
  OK(rollgas_playback_info(playback, &info, sizeof info));
  CHECK(info.verified && info.same_version && checksum_of(seen) == checksum_of(sim));
  OK(rollgas_playback_seek(playback, 5));
  CHECK(totals_of(seen).frames == 5);
  CHECK(rollgas_playback_info(playback, &info, sizeof info) == 0 && !info.verified);
  rollgas_playback_free(playback);

  // A file that lacks its end plays as far as it goes, and proves nothing.
  RollgasReplay *cut;
  OK(rollgas_replay_from_bytes(file_of(bytes).bytes, file_of(bytes).length - 30, &cut));
  OK(rollgas_replay_play_under(cut, rules, &playback));
  OK(rollgas_playback_seek(playback, 70));
  CHECK(rollgas_playback_info(playback, &info, sizeof info) == 0 && !info.deviated && !info.verified);
  rollgas_playback_free(playback), rollgas_replay_free(cut);

  // Code that counts each frame twice does not reproduce the match.
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_BEFORE, count_frame, NULL));
  OK(rollgas_replay_play(replay, code, &playback));
  rollgas_replay_free(replay);
  rollgas_code_free(code);
  OK(rollgas_playback_seek(playback, 70));
  CHECK(rollgas_playback_info(playback, &info, sizeof info) == 0 && info.deviated);

  rollgas_playback_free(playback);
  rollgas_bytes_free(bytes);
  rollgas_recorder_free(recorder);
  rollgas_sim_free(sim);
}

// Version 2 halves the heat.
static bool upgrade(void *user, bool is_actor, uint32_t version, const uint8_t *old, size_t old_size,
                    uint8_t *out, size_t size) {
  Gun gun;
  (void)user;
  CHECK(version == 1 && old_size == 8 && size == (is_actor ? 16 : 8));
  memcpy(&gun, old, old_size);
  if (is_actor) gun.heat /= 2;
  memcpy(out, &gun, sizeof gun);
  return true;
}

static void saves_and_characters_keep_the_state(void) {
  RollgasSim *sim = start_match(rules, 2, 0), *loaded;
  RollgasBytes *save, *character;
  play(sim, 28, NULL);
  OK(rollgas_savegame_write(sim, &save));
  OK(rollgas_character_write(sim, 1, &character));
  const RollgasFile saved = file_of(save), brought = file_of(character);
  OK(rollgas_savegame_load(rules, saved.bytes, saved.length, NULL, NULL, &loaded));
  CHECK(checksum_of(loaded) == checksum_of(sim));
  rollgas_sim_free(loaded);
  FAILS(rollgas_savegame_load(rules, brought.bytes, brought.length, NULL, NULL, &loaded), FILE, "character");

  RollgasSim *visit = start_match(rules, 2, 9);
  OK(rollgas_character_bring(visit, 0, brought.bytes, brought.length, NULL, NULL));
  const RollgasPad idle[2] = {{0}};
  OK(rollgas_step(visit, idle, sizeof *idle, 2));
  CHECK(gun_of(visit, actor_of(visit, 0)).heat == NUM(8) && gun_of(visit, actor_of(visit, 1)).heat == 0);
  CHECK(value_of(visit, actor_of(visit, 0), "Score") == NUM(8 * 1.5));

  RollgasRules *patched = heat_rules(heat_code(2, 12, &ids), &ids);
  FAILS(rollgas_savegame_load(patched, saved.bytes, saved.length, NULL, NULL, &loaded), FILE, "no upgrade");
  rollgas_rules_free(patched);
  RollgasCode *code = heat_code(2, 12, &ids);
  OK(rollgas_code_upgrade(code, upgrade, NULL));
  patched = heat_rules(code, &ids);
  OK(rollgas_savegame_load(patched, saved.bytes, saved.length, NULL, NULL, &loaded));
  CHECK(gun_of(loaded, actor_of(loaded, 0)).heat == NUM(8 / 2) && totals_of(loaded).frames == 28);

  rollgas_rules_free(patched);
  rollgas_bytes_free(save), rollgas_bytes_free(character);
  rollgas_sim_free(sim), rollgas_sim_free(loaded), rollgas_sim_free(visit);
}

static void a_save_follows_renames(void) {
  const RollgasFile before = text_file("attributes = { Mana.base = 40, Luck.base = 7 }");
  const RollgasFile after = text_file("attributes.Magic.base = 100");
  const RollgasFile renames = text_file("attributes.Mana = 'Magic'");
  RollgasRules *old, *patched;
  RollgasBytes *save, *changes;
  RollgasSim *loaded;
  OK(rollgas_rules_parse(&before, 1, &old));
  OK(rollgas_rules_parse(&after, 1, &patched));
  RollgasSim *sim = start_match(old, 1, 0);
  OK(rollgas_savegame_write(sim, &save));
  OK(rollgas_savegame_load(patched, file_of(save).bytes, file_of(save).length, &renames, &changes, &loaded));
  CHECK(value_of(loaded, actor_of(loaded, 0), "Magic") == NUM(40) && holds(changes, "`Luck` no longer exists"));
  rollgas_bytes_free(save), rollgas_bytes_free(changes);
  rollgas_sim_free(sim), rollgas_sim_free(loaded);
  rollgas_rules_free(old), rollgas_rules_free(patched);
}

// Keeps a count outside the match, which no rollback undoes.
static void leak_state(void *user, RollgasWorld *world) {
  const Totals totals = {++*(uint32_t *)user, 0};
  OK(rollgas_world_set_state(world, &totals, sizeof totals));
}

static RollgasStatus sync_test(const RollgasRules *tested) {
  RollgasSim *sim = start_match(tested, 2, 0);
  RollgasNetplay *netplay;
  RollgasStatus status = rollgas_netplay_sync_test(sim, 3, &netplay);
  for (uint32_t frame = 0; frame < 25 && status == ROLLGAS_STATUS_OK; frame++) {
    const RollgasPad pads[2] = {heat_pad(tested, frame), heat_pad(tested, frame + 1)};
    status = rollgas_netplay_advance(netplay, sim, pads, sizeof *pads, 2);
  }
  rollgas_netplay_free(netplay);
  rollgas_sim_free(sim);
  return status;
}

static void a_sync_test_finds_state_outside_the_match(void) {
  uint32_t calls = 0;
  RollgasCode *code = heat_code(1, sizeof(Gun), &ids);
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_PHYSICS, leak_state, &calls));
  RollgasRules *faulty = heat_rules(code, &ids);
  OK(sync_test(rules));
  FAILS(sync_test(faulty), NOT_DETERMINISTIC, "frame");
  rollgas_rules_free(faulty);
}

static RollgasSim *outer;
static int refused, released;

static void reach_outside(void *user, RollgasWorld *world) {
  uint32_t frame;
  RollgasSnapshot *snapshot;
  (void)user;
  FAILS(rollgas_frame(outer, &frame), ARGUMENT, "callback");
  FAILS(rollgas_step(outer, NULL, 0, 0), ARGUMENT, "callback");
  FAILS(rollgas_snapshot_new(inside(world), &snapshot), ARGUMENT, "callback");
  FAILS(rollgas_world_add_tag(world, actor_of(inside(world), 0), 99), UNKNOWN_NAME, "no id 99");
  refused++;
}

static void release(void *user) { ++*(int *)user; }

static void mistakes_and_lifetimes(void) {
  RollgasRules *own;
  RollgasCode *code;
  FAILS(rollgas_rules_load("heat.toml", &own), SOURCE, "heat.toml");
  FAILS(rollgas_code_new(0, SIZE_MAX, 0, &code), ARGUMENT, "the most is");
  code = heat_code(1, sizeof(Gun), &ids);
  FAILS(rollgas_code_check(code, "IsHot", is_hot, NULL), ARGUMENT, "already");
  FAILS(rollgas_code_check(code, "Other", NULL, NULL), ARGUMENT, "null");
  FAILS(rollgas_code_calculation(code, "Wide", 9, area, NULL), ARGUMENT, "the most is 8");
  FAILS(rollgas_code_hook(code, 0, count_frame, NULL), ARGUMENT, "ROLLGAS_HOOK");
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_BEFORE, reach_outside, NULL));
  OK(rollgas_code_on_release(code, release, &released));
  own = heat_rules(code, &ids);
  outer = start_match(own, 2, 0);
  rollgas_rules_free(own);
  play(outer, 1, NULL);
  CHECK(refused == 1 && released == 0);
  rollgas_sim_free(outer);
  CHECK(released == 1);
}

static RollgasNetplay *session;
static int asked;

static void free_everything(void *user, RollgasWorld *world) {
  (void)user, (void)world;
  rollgas_netplay_free(session), rollgas_sim_free(outer);
  session = NULL, outer = NULL;
}

static bool ask_again(void *user, const RollgasSim *sim, const RollgasCall *call) {
  RollgasRefusal why;
  (void)user, asked++;
  return rollgas_why_not(sim, call->source, call->ability, 0, &why, sizeof why) == ROLLGAS_STATUS_ABSENT;
}

static RollgasStatus cast_ray(const RollgasSim *sim, RollgasRayHit *hit) {
  const RollgasSearch search = {.from = {0, NUM(1), 0}, .range = NUM(9)};
  const RollgasVec3 east = {NUM(1), 0, 0};
  return rollgas_raycast(sim, &search, sizeof search, &east, hit, sizeof *hit);
}

// A wall half-way to the level's.
static bool nearer_wall(void *user, const RollgasSim *sim, const RollgasVec3 *from, const RollgasVec3 *to,
                        RollgasNum *out) {
  RollgasRayHit hit;
  (void)user, (void)from, (void)to;
  OK(cast_ray(sim, &hit));
  *out = hit.distance / 2;
  return true;
}

static void place_at_the_lowest_number(void *user, RollgasWorld *world) {
  const RollgasVec3 lowest = {INT64_MIN, 0, 0};
  (void)user;
  OK(rollgas_world_place(world, actor_of(inside(world), 0), &lowest, 0));
}

static void callbacks_cannot_harm_their_caller(void) {
  const RollgasFile file = text_file(
      "game.player = 'Hero'\nactors.Hero.ability_sets = ['All']\nability_sets.All.abilities = [{ ability = 'Ask' }]\n"
      "abilities.Ask.checks = ['Again']\ncombat.walls = [{ min = [4, 0, -1], max = [5, 3, 1] }]");
  RollgasCode *code;
  RollgasRules *own;
  OK(rollgas_code_new(0, 0, 0, &code));
  OK(rollgas_code_check(code, "Again", ask_again, NULL));
  OK(rollgas_code_walls(code, nearer_wall, NULL));
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_START, place_at_the_lowest_number, NULL));
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_BEFORE, free_everything, NULL));
  OK(rollgas_rules_parse_with(&file, 1, code, &own));
  outer = start_match(own, 1, 0);

  RollgasRefusal why;
  RollgasRayHit hit;
  OK(rollgas_why_not(outer, actor_of(outer, 0), 1, 0, &why, sizeof why));
  CHECK(asked == 16 + 1 && strstr(rollgas_error_message(), "deep"));
  CHECK(cast_ray(outer, &hit) == 0 && hit.distance == NUM(4 / 2));

  RollgasBytes *save;
  RollgasSim *loaded;
  OK(rollgas_savegame_write(outer, &save));
  OK(rollgas_savegame_load(own, file_of(save).bytes, file_of(save).length, NULL, NULL, &loaded));

  const RollgasPad pad = {0};
  OK(rollgas_netplay_offline(outer, &session));
  OK(rollgas_netplay_advance(session, outer, &pad, sizeof pad, 1));
  CHECK(!session && !outer);
  rollgas_bytes_free(save), rollgas_sim_free(loaded), rollgas_rules_free(own), rollgas_code_free(code);
}

int main(void) {
  rules = heat_rules(heat_code(1, sizeof(Gun), &ids), &ids);
  each_callback_plays_its_part();
  a_replay_plays_with_the_code();
  saves_and_characters_keep_the_state();
  a_save_follows_renames();
  a_sync_test_finds_state_outside_the_match();
  mistakes_and_lifetimes();
  callbacks_cannot_harm_their_caller();
  rollgas_rules_free(rules);
  puts("game code passes");
  return 0;
}
