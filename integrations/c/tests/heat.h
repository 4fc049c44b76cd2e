// The code for tests/heat.toml. A shot adds 4 heat, up to 10. Venting scores 1.5 for each unit.
// Bodies cannot pass x = 1.

#include "check.h"

typedef struct {
  uint32_t frames, vents;
} Totals;

typedef struct {
  RollgasNum heat;
} Gun;

typedef struct {
  RollgasId reward, heat, cue;
} HeatIds;

static inline Gun gun_of(const RollgasSim *sim, RollgasActorId actor) {
  Gun gun;
  OK(rollgas_actor_state(sim, actor, &gun, sizeof gun));
  return gun;
}

static inline Totals totals_of(const RollgasSim *sim) {
  Totals totals;
  OK(rollgas_state(sim, &totals, sizeof totals));
  return totals;
}

static inline const RollgasSim *inside(const RollgasWorld *world) {
  const RollgasSim *sim;
  OK(rollgas_world_sim(world, &sim));
  return sim;
}

static bool has_room(void *user, const RollgasSim *sim, const RollgasCall *call) {
  (void)user;
  return gun_of(sim, call->source).heat + call->amount <= NUM(10);
}

static void add_heat(void *user, RollgasWorld *world, const RollgasCall *call) {
  const Gun gun = {gun_of(inside(world), call->source).heat + call->amount};
  (void)user;
  OK(rollgas_world_set_actor_state(world, call->source, &gun, sizeof gun));
}

static bool is_hot(void *user, const RollgasSim *sim, const RollgasCall *call) {
  (void)user;
  return gun_of(sim, call->source).heat > 0;
}

static void vent(void *user, RollgasWorld *world, const RollgasCall *call) {
  const HeatIds *ids = user;
  const Gun cold = {0};
  Totals totals = totals_of(inside(world));
  RollgasPayload payload = {.caller_names = {ids->heat}};
  payload.caller_values[0] = gun_of(inside(world), call->source).heat;
  totals.vents++;
  OK(rollgas_world_apply(world, call->source, ids->reward, &payload, sizeof payload));
  OK(rollgas_world_cue(world, call->source, ids->cue, NULL, 0));
  OK(rollgas_world_set_actor_state(world, call->source, &cold, sizeof cold));
  OK(rollgas_world_set_state(world, &totals, sizeof totals));
}

static RollgasNum area(void *user, const RollgasSim *sim, const RollgasCall *call, const RollgasNum *values) {
  RollgasNum heat;
  OK(rollgas_call_caller(sim, call, ((const HeatIds *)user)->heat, &heat));
  CHECK(heat == values[0]);
  return rollgas_num_mul(values[0], values[1]);
}

static void place_players(void *user, RollgasWorld *world) {
  RollgasActor actors[8];
  size_t count;
  (void)user;
  OK(rollgas_actors(inside(world), ROLLGAS_LIST(actors), &count));
  for (size_t at = 0; at < count; at++) {
    const RollgasVec3 lane = {0, 0, ROLLGAS_NUM(5 * actors[at].player)};
    OK(rollgas_world_place(world, actors[at].id, &lane, 0));
  }
}

static void count_frame(void *user, RollgasWorld *world) {
  Totals totals = totals_of(inside(world));
  (void)user;
  totals.frames++;
  OK(rollgas_world_set_state(world, &totals, sizeof totals));
}

static bool fence(void *user, const RollgasSim *sim, RollgasActorId actor, const RollgasStride *stride,
                  RollgasFooting *out) {
  (void)user;
  OK(rollgas_slide(sim, actor, stride, sizeof *stride, out, sizeof *out));
  if (out->position.x > NUM(1)) out->position.x = NUM(1);
  return true;
}

static inline RollgasCode *heat_code(uint32_t version, size_t gun_size, HeatIds *ids) {
  RollgasCode *code;
  OK(rollgas_code_new(version, sizeof(Totals), gun_size, &code));
  OK(rollgas_code_cost(code, "Heat", has_room, add_heat, NULL));
  OK(rollgas_code_check(code, "IsHot", is_hot, NULL));
  OK(rollgas_code_action(code, "Vent", vent, ids));
  OK(rollgas_code_calculation(code, "Area", 2, area, ids));
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_START, place_players, NULL));
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_AFTER, count_frame, NULL));
  OK(rollgas_code_controller(code, fence, NULL));
  return code;
}

// Loads the rules, and frees `code`.
static inline RollgasRules *heat_rules(RollgasCode *code, HeatIds *ids) {
  RollgasRules *rules;
  OK(rollgas_rules_load_with("heat.toml", code, &rules));
  rollgas_code_free(code);
  ids->reward = id_in(rules, ROLLGAS_NAME_EFFECT, "Reward");
  ids->heat = id_in(rules, ROLLGAS_NAME_CALLER_VALUE, "Heat");
  ids->cue = id_in(rules, ROLLGAS_NAME_TAG, "Cue.Vent");
  return rules;
}

// Walks right. In every 20 frames it fires three times, of which two fit, and then vents.
static inline RollgasPad heat_pad(const RollgasRules *rules, uint32_t frame) {
  RollgasPad pad = {.move_x = 127};
  const uint32_t beat = frame % 20;
  if (beat == 2 || beat == 4 || beat == 6) pad.buttons = ROLLGAS_BUTTON_BIT(id_in(rules, ROLLGAS_NAME_BUTTON, "Fire"));
  if (beat == 0 || beat == 10) pad.buttons = ROLLGAS_BUTTON_BIT(id_in(rules, ROLLGAS_NAME_BUTTON, "Vent"));
  return pad;
}
