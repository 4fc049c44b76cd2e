// The header, against tests/rules.toml and tests/fighters.toml. Run it from this folder.

#include "check.h"

static RollgasRules *rules;
static RollgasSim *sim;
static RollgasActorId first, second;

static RollgasId id(RollgasNameKind kind, const char *name) { return id_in(rules, kind, name); }

static uint64_t checksum(void) { return checksum_of(sim); }

static void start_from(RollgasSetup *setup) {
  RollgasActor actors[2];
  size_t count;
  rollgas_sim_free(sim);
  OK(rollgas_sim_new(rules, setup, &sim));
  rollgas_setup_free(setup);
  OK(rollgas_actors(sim, ROLLGAS_LIST(actors), &count));
  CHECK(count == 2 && actors[0].player == 0 && actors[1].player == 1);
  first = actors[0].id, second = actors[1].id;
}

static RollgasSetup *two_players(void) {
  RollgasSetup *setup;
  OK(rollgas_setup_new(2, 7, &setup));
  return setup;
}

// One frame, on which the first player holds `button`, if that is not null.
static void step(const char *button) {
  RollgasPad pads[2] = {{0}, {0}};
  if (button) pads[0].buttons = ROLLGAS_BUTTON_BIT(id(ROLLGAS_NAME_BUTTON, button));
  OK(rollgas_step(sim, pads, sizeof *pads, 2));
}

// The last step's first output of this type, or else one that is all zero.
static RollgasOutput output(RollgasOutputType type) {
  RollgasOutput outputs[64];
  size_t count;
  OK(rollgas_outputs(sim, ROLLGAS_LIST(outputs), &count));
  for (size_t i = 0; i < count; i++) {
    CHECK(outputs[i].type != ROLLGAS_OUTPUT_TYPE_OTHER && outputs[i].detail != ROLLGAS_DETAIL_OTHER);
    if (outputs[i].type == type) return outputs[i];
  }
  return (RollgasOutput){0};
}

static void names(void) {
  RollgasRulesInfo info;
  OK(rollgas_rules_info(rules, &info, sizeof info));
  CHECK(info.ticks_per_second == 60 && rollgas_api_version() == ROLLGAS_API_VERSION);
  CHECK(rollgas_simulation_version() > 0);

  RollgasText name;
  uint32_t count;
  OK(rollgas_name_count(rules, ROLLGAS_NAME_ABILITY, &count));
  CHECK(count == 3);
  OK(rollgas_name(rules, ROLLGAS_NAME_ABILITY, id(ROLLGAS_NAME_ABILITY, "Throw"), &name));
  CHECK(says(name, "Throw"));
  FAILS(rollgas_name(rules, ROLLGAS_NAME_ABILITY, 0, &name), UNKNOWN_NAME, "no id 0");
  FAILS(rollgas_name(rules, ROLLGAS_NAME_ABILITY, 4, &name), UNKNOWN_NAME, "the rules have 3");
  FAILS(rollgas_name(rules, 99, 1, &name), ARGUMENT, "`kind` is 99");
  FAILS(rollgas_id(rules, ROLLGAS_NAME_ATTRIBUTE, "Helth", &count), UNKNOWN_NAME, "Health");
  FAILS(rollgas_id(rules, ROLLGAS_NAME_TAG, "\xff", &count), ARGUMENT, "`name` is not UTF-8");

  bool below;
  RollgasId cue = id(ROLLGAS_NAME_TAG, "Cue"), hit = id(ROLLGAS_NAME_TAG, "Cue.Hit");
  CHECK(rollgas_tag_matches(rules, hit, cue, &below) == 0 && below);
  CHECK(rollgas_tag_matches(rules, cue, hit, &below) == 0 && !below);
}

static void rules_in_memory(void) {
  const char *good = "\xef\xbb\xbfgame.buttons = ['A']\r\n", *bad = "\ntgas = []";
  RollgasFile files[] = {{"good.toml", (const uint8_t *)good, strlen(good)},
                         {"bad.toml", (const uint8_t *)bad, strlen(bad)}};
  RollgasRules *other = rules;
  FAILS(rollgas_rules_parse(files, 2, &other), SOURCE, "bad.toml:2:1");
  CHECK(other == NULL);
  FAILS(rollgas_rules_load("absent.toml", &other), SOURCE, "absent.toml");

  // A match outlives its rules, and refuses another game's snapshot.
  RollgasSetup *setup = two_players();
  RollgasSim *stranger;
  RollgasSnapshot *snapshot;
  OK(rollgas_rules_parse(files, 1, &other));
  OK(rollgas_sim_new(other, setup, &stranger));
  rollgas_rules_free(other);
  OK(rollgas_snapshot_new(stranger, &snapshot));
  start_from(setup);
  FAILS(rollgas_restore(sim, snapshot), SNAPSHOT, "other rules");
  OK(rollgas_restore(stranger, snapshot));
  rollgas_sim_free(stranger);
  rollgas_snapshot_free(snapshot);
}

static void a_punch(void) {
  RollgasId punch = id(ROLLGAS_NAME_ABILITY, "Punch"), health = id(ROLLGAS_NAME_ATTRIBUTE, "Health");
  RollgasAnimation playing;
  start_from(two_players());
  CHECK(rollgas_animation(sim, first, &playing, sizeof playing) == ROLLGAS_STATUS_ABSENT);
  CHECK(playing.execution == 0);

  step("Punch");
  RollgasOutput started = output(ROLLGAS_OUTPUT_TYPE_ACTIVATION);
  CHECK(started.actor == first && started.ability == punch && started.handle != 0);
  CHECK(started.detail == ROLLGAS_DETAIL_NONE);
  step(NULL);
  step(NULL);
  OK(rollgas_animation(sim, first, &playing, sizeof playing));
  CHECK(says(playing.section, "Jab") && says(playing.animation, "jab_clip"));
  CHECK(playing.frame == 3 && playing.length == 10 && playing.rate == NUM(1));
  CHECK(playing.execution == started.handle && playing.position - playing.previous == NUM(1));

  RollgasOutput hit = output(ROLLGAS_OUTPUT_TYPE_HIT), hurt = output(ROLLGAS_OUTPUT_TYPE_ATTRIBUTE);
  CHECK(hit.source == first && hit.actor == second && hit.detail == ROLLGAS_DETAIL_HIT);
  CHECK(hit.number == 1 && hit.has_point && hit.ability == punch);
  CHECK(hurt.actor == second && hurt.source == first && hurt.id == health);
  CHECK(hurt.old_value == NUM(100) && ROLLGAS_TO_DOUBLE(hurt.value) == 87.5);
  CHECK(output(ROLLGAS_OUTPUT_TYPE_EFFECT).id == id(ROLLGAS_NAME_EFFECT, "Bruise"));

  RollgasNum value;
  RollgasAttribute attributes[1];
  RollgasBody body;
  RollgasActor victim;
  RollgasCooldown cooldown;
  size_t count;
  CHECK(rollgas_attribute(sim, second, health, &value) == 0 && value == NUM(87.5));
  OK(rollgas_attributes(sim, second, ROLLGAS_LIST(attributes), &count));
  CHECK(count == 1 && attributes[0].attribute == health && attributes[0].base == NUM(87.5));
  OK(rollgas_body(sim, second, &body, sizeof body));
  CHECK(body.position.x == NUM(1) && ROLLGAS_TO_DEGREES(body.facing) == 180);
  CHECK(body.stun == ROLLGAS_STUN_HIT && !body.airborne);
  OK(rollgas_actor(sim, second, &victim, sizeof victim));
  CHECK(victim.stunned && !victim.dead && victim.kind == id(ROLLGAS_NAME_ACTOR_KIND, "Fighter"));
  OK(rollgas_cooldown(sim, first, punch, &cooldown, sizeof cooldown));
  CHECK(cooldown.charges == 0 && cooldown.remaining == 30 - 3 && cooldown.length == 30);

  for (int frame = 3; frame <= 10; frame++) step(NULL);
  RollgasOutput ended = output(ROLLGAS_OUTPUT_TYPE_ENDED);
  CHECK(ended.handle == started.handle && ended.detail == ROLLGAS_DETAIL_COMPLETED);
  step("Punch");
  CHECK(output(ROLLGAS_OUTPUT_TYPE_ACTIVATION).detail == ROLLGAS_DETAIL_COOLDOWN);
}

static void what_lasts(void) {
  RollgasId glowing = id(ROLLGAS_NAME_TAG, "State.Glowing");
  RollgasEffect effects[1];
  RollgasTag tags[1];
  RollgasLastingCue cues[1];
  RollgasProjectile darts[1];
  size_t count;
  bool has;
  start_from(two_players());
  step("Throw");
  RollgasOutput gained = output(ROLLGAS_OUTPUT_TYPE_TAG);
  CHECK(gained.tag == glowing && gained.detail == ROLLGAS_DETAIL_ADDED);
  step(NULL);

  OK(rollgas_effects(sim, first, ROLLGAS_LIST(effects), &count));
  CHECK(count == 1 && effects[0].duration == 20 && effects[0].remaining == 20 - 2);
  CHECK(effects[0].in_force && effects[0].stacks == 1 && effects[0].source == first);
  OK(rollgas_tags(sim, first, ROLLGAS_LIST(tags), &count));
  CHECK(count == 1 && tags[0].tag == glowing && tags[0].count == 1);
  OK(rollgas_stats(sim, first, ROLLGAS_LIST(tags), &count));
  CHECK(count == 1 && tags[0].tag == id(ROLLGAS_NAME_TAG, "Stat.Darts") && tags[0].count == 3);
  CHECK(rollgas_has_tag(sim, first, id(ROLLGAS_NAME_TAG, "State"), &has) == 0 && has);
  CHECK(rollgas_has_tag(sim, second, glowing, &has) == 0 && !has);
  OK(rollgas_lasting_cues(sim, first, ROLLGAS_LIST(cues), &count));
  CHECK(count == 1 && cues[0].tag == id(ROLLGAS_NAME_TAG, "Cue.Glow"));
  OK(rollgas_projectiles(sim, ROLLGAS_LIST(darts), &count));
  CHECK(count == 1 && darts[0].owner == first && darts[0].position.y == NUM(1));
  CHECK(llabs(darts[0].position.x - darts[0].previous.x - NUM(3.75 / 60)) < NUM(0.000001));
}

static void a_chosen_match(void) {
  RollgasSetup *setup = two_players();
  RollgasSim *none;
  FAILS(rollgas_setup_kind(setup, 2, "Dummy"), ARGUMENT, "no player 2");
  FAILS(rollgas_setup_team(setup, 0, 255), ARGUMENT, "the most is 254");
  OK(rollgas_setup_mode(setup, "Sudden"));
  FAILS(rollgas_sim_new(rules, setup, &none), SETUP, "unknown mode `Sudden`");
  OK(rollgas_setup_mode(setup, "SuddenDeath"));
  OK(rollgas_setup_kind(setup, 1, "Dummy"));
  OK(rollgas_setup_team(setup, 0, 5));
  start_from(setup);

  RollgasStanding standing;
  OK(rollgas_standing(sim, &standing, sizeof standing));
  CHECK(!standing.decided && standing.winner == -1 && standing.time_left == ROLLGAS_FOREVER);
  CHECK(standing.mode == id(ROLLGAS_NAME_MODE, "SuddenDeath"));

  // The punch lands on its third frame, and the death that it triggers starts on the next.
  for (int frame = 0; frame < 4; frame++) step("Punch");
  RollgasOutput death = output(ROLLGAS_OUTPUT_TYPE_DEATH), score = output(ROLLGAS_OUTPUT_TYPE_SCORE);
  CHECK(death.actor == second && death.source == first && death.detail == ROLLGAS_DETAIL_STARTED);
  CHECK(score.team == 5 && score.number == 1 && output(ROLLGAS_OUTPUT_TYPE_DECIDED).team == 5);
  OK(rollgas_standing(sim, &standing, sizeof standing));
  CHECK(standing.decided && standing.winner == 5);

  RollgasScore scores[4];
  size_t count;
  OK(rollgas_scores(sim, ROLLGAS_LIST(scores), &count));
  CHECK(count > 0 && scores[count - 1].team == 5 && scores[count - 1].score == 1);
}

// The first player is predicted to punch on frame 0, and turns out to have done so on this frame.
static RollgasNotice corrected_to(int punch_frame) {
  RollgasLedger *ledger;
  RollgasSnapshot *snapshot;
  RollgasNotice notices[2];
  size_t count;
  uint64_t overflowed;
  start_from(two_players());
  OK(rollgas_ledger_new(NULL, 0, 16, &ledger));
  OK(rollgas_snapshot_new(sim, &snapshot));
  for (int frame = 0; frame < 8; frame++) {
    step(frame == 0 ? "Punch" : NULL);
    OK(rollgas_ledger_record(ledger, sim));
  }
  OK(rollgas_ledger_settle(ledger, 0));
  FAILS(rollgas_ledger_notices(ledger, notices, sizeof *notices, 0, &count), TOO_SMALL, "are 1");
  OK(rollgas_ledger_notices(ledger, ROLLGAS_LIST(notices), &count));
  RollgasNotice started = notices[0];
  CHECK(count == 1 && started.change == ROLLGAS_CHANGE_STARTED && started.actor == second);
  CHECK(started.frame == 2 && started.late == 7 - 2 && started.type == ROLLGAS_OUTPUT_TYPE_CUE);
  CHECK(started.tag == id(ROLLGAS_NAME_TAG, "Cue.Hit") && started.detail == ROLLGAS_DETAIL_EXECUTED);

  OK(rollgas_restore(sim, snapshot));
  for (int frame = 0; frame < 8; frame++) {
    step(frame == punch_frame ? "Punch" : NULL);
    OK(rollgas_ledger_record(ledger, sim));
  }
  OK(rollgas_ledger_finish(ledger));
  OK(rollgas_ledger_notices(ledger, ROLLGAS_LIST(notices), &count));
  CHECK(count > 0 && notices[0].id == started.id);
  CHECK(rollgas_ledger_overflowed(ledger, &overflowed) == 0 && overflowed == 0);
  rollgas_snapshot_free(snapshot);
  rollgas_ledger_free(ledger);
  return notices[0];
}

static void mispredictions(void) {
  CHECK(corrected_to(0).change == ROLLGAS_CHANGE_CONFIRMED);
  CHECK(corrected_to(-1).change == ROLLGAS_CHANGE_CANCELLED);
  RollgasNotice moved = corrected_to(2);
  CHECK(moved.change == ROLLGAS_CHANGE_UPDATED && moved.frame == 4);
}

static void snapshots_as_bytes(void) {
  RollgasSnapshot *snapshot;
  size_t count;
  start_from(two_players());
  OK(rollgas_snapshot_new(sim, &snapshot));
  step("Punch");
  OK(rollgas_save(sim, snapshot));
  for (int frame = 0; frame < 5; frame++) step(NULL);
  uint64_t wanted = checksum();

  OK(rollgas_snapshot_to_bytes(snapshot, NULL, 0, &count));
  uint8_t *bytes = malloc(count);
  FAILS(rollgas_snapshot_to_bytes(snapshot, bytes, count - 1, &count), TOO_SMALL, "`capacity`");
  OK(rollgas_snapshot_to_bytes(snapshot, bytes, count, &count));
  rollgas_snapshot_free(snapshot);

  start_from(two_players());
  CHECK(rollgas_snapshot_from_bytes(sim, bytes, count - 1, &snapshot) == ROLLGAS_STATUS_SNAPSHOT);
  OK(rollgas_snapshot_from_bytes(sim, bytes, count, &snapshot));
  OK(rollgas_restore(sim, snapshot));
  uint32_t frame;
  CHECK(rollgas_frame(sim, &frame) == 0 && frame == 1 && checksum() != wanted);
  for (frame = 0; frame < 5; frame++) step(NULL);
  CHECK(checksum() == wanted);
  rollgas_snapshot_free(snapshot);
  free(bytes);
}

// The CSV names each field of a pad, so this also shows that C and Rust lay one out alike.
static void a_written_log(void) {
  RollgasLog *log;
  RollgasPad pad = {.buttons = ROLLGAS_BUTTON_BIT(id(ROLLGAS_NAME_BUTTON, "Throw")),
                    .aim_yaw = 16384, .aim_pitch = 8192, .move_x = -5, .move_y = 7, .keys = 8};
  char csv[256] = {0};
  size_t count;
  OK(rollgas_log_new(1, &log));
  OK(rollgas_log_push(log, &pad, sizeof pad, 1));
  OK(rollgas_log_to_csv(log, rules, (uint8_t *)csv, sizeof csv - 1, &count));
  CHECK(count == strlen(csv));
  CHECK(strcmp(csv, "frame,player,move_x,move_y,buttons,aim_yaw,aim_pitch,keys\n"
                    "0,0,-5,7,Throw,90,45,up\n") == 0);
  rollgas_log_free(log);
  FAILS(rollgas_log_load(rules, "rules.toml", &log), SOURCE, "rules.toml");
}

static void commands_and_seats(void) {
  RollgasPad pads[2] = {{0}, {0}};
  RollgasLog *log;
  start_from(two_players());
  FAILS(rollgas_command(sim, 0, "Buy Count=6"), ARGUMENT, "from 1 to 5");
  FAILS(rollgas_command(sim, 2, "Buy Count=1"), ARGUMENT, "no player 2");
  OK(rollgas_command(sim, 1, "Buy Count=2"));
  OK(rollgas_command(sim, 1, "Buy Count=1"));
  step(NULL);
  uint64_t bought = checksum();
  RollgasOutput command = output(ROLLGAS_OUTPUT_TYPE_COMMAND);
  CHECK(command.actor == second && command.id == id(ROLLGAS_NAME_COMMAND, "Buy"));
  CHECK(command.detail == ROLLGAS_DETAIL_NONE && output(ROLLGAS_OUTPUT_TYPE_STAT).number == 5);
  step(NULL);
  CHECK(output(ROLLGAS_OUTPUT_TYPE_COMMAND).detail == ROLLGAS_DETAIL_REQUIREMENTS);

  start_from(two_players());
  OK(rollgas_log_new(2, &log));
  FAILS(rollgas_log_set_command(log, 1, "Buy Count=2"), ARGUMENT, "no frame");
  OK(rollgas_log_push(log, pads, sizeof *pads, 2));
  OK(rollgas_log_set_command(log, 1, "Buy Count=2"));
  OK(rollgas_log_give_commands(log, sim));
  rollgas_log_free(log);
  step(NULL);
  CHECK(checksum() == bought);

  pads[1].disconnected = 1;
  OK(rollgas_step(sim, pads, sizeof *pads, 2));
  RollgasOutput seat = output(ROLLGAS_OUTPUT_TYPE_SEAT);
  CHECK(seat.actor == second && seat.detail == ROLLGAS_DETAIL_REMOVED);
  step(NULL);
  CHECK(output(ROLLGAS_OUTPUT_TYPE_SEAT).detail == ROLLGAS_DETAIL_ADDED);
}

// A program built with an older header knows shorter records, and with a newer one, longer.
static void other_versions(void) {
  struct { RollgasActorId id; RollgasId kind; } older[3] = {[2] = {99, 99}};
  struct { RollgasActor known; uint32_t added; } newer[2] = {{.added = 99}, {.added = 99}};
  size_t count;
  start_from(two_players());
  OK(rollgas_actors(sim, (RollgasActor *)older, sizeof *older, 3, &count));
  CHECK(older[1].id == second && older[2].id == 99);
  OK(rollgas_actors(sim, &newer->known, sizeof *newer, 2, &count));
  CHECK(newer[1].known.id == second && newer[0].added == 0 && newer[1].added == 0);

  step("Punch");
  uint64_t wanted = checksum();
  uint32_t buttons[2] = {ROLLGAS_BUTTON_BIT(id(ROLLGAS_NAME_BUTTON, "Punch")), 0};
  struct { RollgasPad known; uint32_t added; } pads[2] = {{.known.buttons = buttons[0]}, {.added = 1}};
  start_from(two_players());
  OK(rollgas_step(sim, (RollgasPad *)buttons, sizeof *buttons, 2));
  CHECK(checksum() == wanted);
  start_from(two_players());
  FAILS(rollgas_step(sim, &pads->known, sizeof *pads, 2), ARGUMENT, "this version");
  pads[1].added = 0;
  OK(rollgas_step(sim, &pads->known, sizeof *pads, 2));
  CHECK(checksum() == wanted);
}

static void mistakes(void) {
  RollgasPad pads[2] = {{0}, {0}};
  RollgasActor actor;
  RollgasNum value;
  RollgasLedger *ledger;
  size_t count;
  start_from(two_players());
  uint64_t before = checksum();
  FAILS(rollgas_step(NULL, pads, sizeof *pads, 2), ARGUMENT, "`sim` is null");
  FAILS(rollgas_step(sim, NULL, sizeof *pads, 2), ARGUMENT, "`pads` is null");
  FAILS(rollgas_step(sim, pads, sizeof *pads, 1), ARGUMENT, "1 pads for 2 players");
  FAILS(rollgas_step(sim, pads, 0, 2), ARGUMENT, "`size` is 0");
  FAILS(rollgas_restore(sim, NULL), ARGUMENT, "`snapshot` is null");
  FAILS(rollgas_checksum(sim, NULL), ARGUMENT, "`out` is null");
  FAILS(rollgas_rules_load("rules.toml", NULL), ARGUMENT, "`out` is null");
  FAILS(rollgas_actor(sim, 0, &actor, sizeof actor), UNKNOWN_ACTOR, "no actor 0");
  FAILS(rollgas_actor(sim, UINT32_MAX, &actor, sizeof actor), UNKNOWN_ACTOR, "no actor");
  FAILS(rollgas_attribute(sim, first, 65537, &value), UNKNOWN_NAME, "no id 65537");
  FAILS(rollgas_actors(sim, NULL, sizeof actor, 2, &count), ARGUMENT, "`out` is null");
  FAILS(rollgas_actors(sim, &actor, sizeof actor, 1, NULL), ARGUMENT, "`count` is null");
  FAILS(rollgas_actors(sim, &actor, sizeof actor, 1, &count), TOO_SMALL, "there are 2");
  CHECK(count == 2 && actor.id == first);
  CHECK(rollgas_actors(sim, NULL, 0, 0, &count) == 0 && count == 2);
  FAILS(rollgas_ledger_new(NULL, 0, UINT32_MAX, &ledger), ARGUMENT, "the most is 1048576");
  rollgas_ledger_free(NULL);
  CHECK(checksum() == before);
}

static bool is_at(RollgasVec3 place, double x, double y, double z) {
  return place.x == NUM(x) && place.y == NUM(y) && place.z == NUM(z);
}

static void both_poke(void) {
  uint32_t poke = ROLLGAS_BUTTON_BIT(id(ROLLGAS_NAME_BUTTON, "Poke"));
  RollgasPad pads[2] = {{.buttons = poke}, {.buttons = poke}};
  OK(rollgas_step(sim, pads, sizeof *pads, 2));
}

// The fighters stand at -1 and 1, and face each other.
static void boxes_and_parts(void) {
  RollgasId arm = id(ROLLGAS_NAME_TAG, "Part.Arm");
  RollgasBox boxes[3];
  RollgasShape hitboxes[1];
  size_t count;
  start_from(two_players());
  step(NULL);
  OK(rollgas_boxes(sim, second, ROLLGAS_LIST(boxes), &count));
  CHECK(count == 2 && boxes[0].kind == ROLLGAS_BOX_KIND_HURT && boxes[1].kind == ROLLGAS_BOX_KIND_PUSH);
  RollgasShape shape = boxes[0].shape;
  CHECK(shape.type == ROLLGAS_SHAPE_TYPE_CYLINDER && shape.radius == NUM(0.25));
  CHECK(is_at(shape.position, 1, 0, 0) && is_at(shape.end, 1, 2, 0));
  CHECK(boxes[0].part == 0 && boxes[0].factor == NUM(1) && !boxes[0].has_immunity);

  both_poke();
  OK(rollgas_boxes(sim, second, ROLLGAS_LIST(boxes), &count));
  CHECK(count == 3 && boxes[0].part == arm && boxes[0].factor == NUM(0.5) && boxes[0].has_immunity);
  shape = boxes[0].shape;
  CHECK(shape.type == ROLLGAS_SHAPE_TYPE_BOX && ROLLGAS_TO_DEGREES(shape.facing) == 180);
  CHECK(is_at(shape.position, 1 - 0.75, 1, 0) && is_at(shape.size, 1, 0.5, 0.25));
  shape = boxes[2].shape;
  CHECK(boxes[2].kind == ROLLGAS_BOX_KIND_THROW && shape.type == ROLLGAS_SHAPE_TYPE_CAPSULE);
  CHECK(is_at(shape.position, 1, 1, 0) && is_at(shape.end, 1, 1, 0) && shape.radius == NUM(0.25));
  CHECK(rollgas_hitboxes(sim, first, ROLLGAS_LIST(hitboxes), &count) == 0 && count == 0);

  step(NULL);
  OK(rollgas_hitboxes(sim, first, ROLLGAS_LIST(hitboxes), &count));
  CHECK(count == 1 && is_at(hitboxes[0].position, -0.5, 1, 0) && is_at(hitboxes[0].end, 0, 1, 0));
  CHECK(output(ROLLGAS_OUTPUT_TYPE_HIT).part == arm);
  FAILS(rollgas_boxes(sim, 0, ROLLGAS_LIST(boxes), &count), UNKNOWN_ACTOR, "no actor 0");
}

static void waves_shields_and_the_bench(void) {
  RollgasProjectile waves[1];
  RollgasEffect effects[2];
  RollgasBody body;
  size_t count;
  start_from(two_players());
  step("Throw");
  OK(rollgas_projectiles(sim, ROLLGAS_LIST(waves), &count));
  CHECK(count == 1 && waves[0].shape.type == ROLLGAS_SHAPE_TYPE_BOX);
  CHECK(is_at(waves[0].shape.size, 0.5, 1, 0.25) && waves[0].shape.position.x == waves[0].position.x);

  // The blow is on an arm, so the shield takes half of 20.
  both_poke();
  step(NULL);
  CHECK(rollgas_body(sim, first, &body, sizeof body) == 0 && !body.benched);
  step("Rest");
  OK(rollgas_effects(sim, first, ROLLGAS_LIST(effects), &count));
  CHECK(count == 2 && effects[0].shield == NUM(30 - 10) && effects[1].shield == 0);
  CHECK(rollgas_body(sim, first, &body, sizeof body) == 0 && body.benched);
  CHECK(rollgas_boxes(sim, first, NULL, 0, 0, &count) == 0 && count == 0);
}

int main(void) {
  OK(rollgas_rules_load("rules.toml", &rules));
  names();
  rules_in_memory();
  a_punch();
  what_lasts();
  a_chosen_match();
  mispredictions();
  snapshots_as_bytes();
  a_written_log();
  commands_and_seats();
  other_versions();
  mistakes();
  rollgas_rules_free(rules);
  OK(rollgas_rules_load("fighters.toml", &rules));
  boxes_and_parts();
  waves_shields_and_the_bench();
  rollgas_sim_free(sim);
  rollgas_rules_free(rules);
  puts("the C interface passes");
  return 0;
}
