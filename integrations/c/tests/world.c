// The requests of game code, against tests/world.toml. Each is made from a hook on a frame of its own.

#include "check.h"

static RollgasRules *rules;
static RollgasSim *sim;
static RollgasActorId hero, rival, crate;
static RollgasHandle receipt, glow, run;
static RollgasOutput outputs[64];
static size_t output_count;

#define ID(kind, name) id_in(rules, ROLLGAS_NAME_##kind, name)

// Every request, numbered by its place. The hook makes the one that `step` has chosen.
#define REQUESTS(X) \
  X(MARK, add_tag, hero, ID(TAG, "State.Marked")) \
  X(UNMARK, remove_tag, hero, ID(TAG, "State.Marked")) \
  X(PAY, add_stat, hero, ID(TAG, "Stat.Coins"), 7) \
  X(HEAL, set_base, hero, ID(ATTRIBUTE, "Health"), NUM(999)) \
  X(LIGHT, apply, hero, ID(EFFECT, "Glow"), &from_rival, sizeof from_rival) \
  X(DIM, remove_stacks, glow, 1) \
  X(DOUSE_ONE, remove_effect, glow) \
  X(DOUSE_ALL, remove_effects, hero, ID(EFFECT, "Glow")) \
  X(DOUSE_TAGGED, remove_effects_tagged, hero, ID(TAG, "State.Lit")) \
  X(PING, send_event, hero, ID(TAG, "Event.Ping"), &from_rival, sizeof from_rival) \
  X(SPARK, cue, hero, ID(TAG, "Cue.Spark"), &from_rival, sizeof from_rival) \
  X(GREET, message, hero, ID(TAG, "Message.Hello"), NULL, 0) \
  X(TEACH, grant, hero, ID(ABILITY, "Wave"), 3, ID(BUTTON, "Wave"), &receipt) \
  X(FORGET, revoke, receipt) \
  X(TEACH_SET, grant_set, hero, ID(ABILITY_SET, "Manners"), 1, &receipt) \
  X(WAVE, activate, hero, ID(ABILITY, "Wave"), NULL, 0) \
  X(BOW, activate, hero, ID(ABILITY, "Bow"), NULL, 0) \
  X(END, end, run) \
  X(CANCEL, cancel, run) \
  X(INTERRUPT, interrupt, hero) \
  X(BAR, bar, hero, 2) \
  X(FREEZE, freeze, hero, 2) \
  X(HIT, hit, hero, ID(HIT, "Poke"), &from_rival, sizeof from_rival) \
  X(DELIVER, deliver, ID(HIT, "Poke"), &from_rival, sizeof from_rival) \
  X(SPAWN, spawn, ID(ACTOR_KIND, "Crate"), NULL, 0, -1, hero, &crate) \
  X(PLACE, place, crate, &from_rival.point, 100) \
  X(HOLD_PAD, set_pad, crate, &pad, sizeof pad) \
  X(RECRUIT, set_team, crate, 9) \
  X(REST, set_ready, crate, false) \
  X(HIDE, remove_body, crate) \
  X(DESPAWN, despawn, crate) \
  X(GIVE_SWORD, give_item, hero, ID(ITEM, "Sword")) \
  X(GIVE_AXE, give_item, hero, ID(ITEM, "Axe")) \
  X(EQUIP, equip, hero, ID(ITEM, "Axe")) \
  X(UNEQUIP, unequip, hero, ID(ITEM, "Axe")) \
  X(DRESS, set_pawn, hero, ID(PAWN, "Suit")) \
  X(RESPAWN, respawn, hero) \
  X(SCORE, add_score, 1, 4) \
  X(ROLL, random, hero, 6, &rolled) \
  X(NEXT_MODE, load_mode, ID(MODE, "Second"))

#define NAME(name, ...) name,
typedef enum { NOTHING, REQUESTS(NAME) } Request;

static uint32_t rolled;
static Request chosen;

static void make_request(void *user, RollgasWorld *world) {
  const RollgasPayload from_rival = {
      .source = rival, .target = hero, .magnitude = NUM(2.5), .level = 4, .point = {NUM(7), 0, NUM(-2)}, .has_point = 1};
  const RollgasPad pad = {.move_x = 5};
  (void)user;
#define MAKE(name, function, ...) \
  if (chosen == name) OK(rollgas_world_##function(world, __VA_ARGS__));
  REQUESTS(MAKE)
}

static void step(Request request) {
  const RollgasPad pads[2] = {{0}};
  chosen = request;
  OK(rollgas_step(sim, pads, sizeof *pads, 2));
  OK(rollgas_outputs(sim, ROLLGAS_LIST(outputs), &output_count));
}

static const RollgasOutput *first_output(RollgasOutputType type) {
  for (size_t at = 0; at < output_count; at++) {
    if (outputs[at].type == type) return &outputs[at];
  }
  fprintf(stderr, "request %d gave no output of type %d\n", chosen, type);
  exit(1);
}

// Makes a request, and gives the first output of a type on that frame.
#define GIVES(request, type) (step(request), first_output(ROLLGAS_OUTPUT_TYPE_##type))

static RollgasActor actor(RollgasActorId id) {
  RollgasActor found;
  OK(rollgas_actor(sim, id, &found, sizeof found));
  return found;
}

static void tags_and_effects(void) {
  CHECK(GIVES(MARK, TAG)->detail == ROLLGAS_DETAIL_ADDED);
  CHECK(GIVES(UNMARK, TAG)->detail == ROLLGAS_DETAIL_REMOVED);
  CHECK(GIVES(PAY, STAT)->number == 7);
  CHECK(GIVES(HEAL, ATTRIBUTE)->value == NUM(150));
  RollgasEffect effect;
  size_t count;
  step(LIGHT), step(LIGHT);
  OK(rollgas_effects(sim, hero, &effect, sizeof effect, 1, &count));
  CHECK(effect.stacks == 2 && effect.level == 4 && effect.source == rival);
  glow = effect.handle;
  CHECK(GIVES(DIM, EFFECT_CHANGED)->number == 1);
  for (Request douse = DOUSE_ONE; douse <= DOUSE_TAGGED; douse++) {
    CHECK(GIVES(douse, EFFECT_CHANGED)->detail == ROLLGAS_DETAIL_REMOVED);
    step(LIGHT);
  }
  CHECK(GIVES(PING, EVENT)->value == NUM(2.5));
  CHECK(GIVES(SPARK, CUE)->point.z == NUM(-2));
  CHECK(GIVES(GREET, MESSAGE)->tag == ID(TAG, "Message.Hello"));
}

static void abilities_and_hits(void) {
  RollgasAbility granted;
  size_t count;
  step(TEACH);
  OK(rollgas_abilities(sim, hero, &granted, sizeof granted, 1, &count));
  CHECK(count == 1 && granted.level == 3 && granted.button == ID(BUTTON, "Wave"));
  run = GIVES(WAVE, ACTIVATION)->handle;
  CHECK(GIVES(END, ENDED)->detail == ROLLGAS_DETAIL_COMPLETED);
  run = GIVES(WAVE, ACTIVATION)->handle;
  CHECK(GIVES(CANCEL, ENDED)->detail == ROLLGAS_DETAIL_CANCELLED);
  step(BAR);
  CHECK(GIVES(WAVE, ACTIVATION)->detail == ROLLGAS_DETAIL_STUNNED);
  CHECK(GIVES(FORGET, REVOKED)->handle == receipt);
  CHECK(GIVES(TEACH_SET, GRANTED)->id == ID(ABILITY_SET, "Manners"));
  step(BOW);
  CHECK(GIVES(INTERRUPT, ENDED)->detail == ROLLGAS_DETAIL_INTERRUPTED);
  CHECK(GIVES(HIT, HIT)->source == rival && GIVES(DELIVER, HIT)->actor == hero);
  CHECK(value_of(sim, hero, "Health") == NUM(150 - 2 * 10));
  step(FREEZE);
  CHECK(actor(hero).frozen);
  step(NOTHING), step(NOTHING);
}

static void actors_and_the_match(void) {
  RollgasBody body;
  RollgasPad held;
  RollgasLife life;
  step(SPAWN), step(PLACE), step(RECRUIT), step(HOLD_PAD);
  CHECK(rollgas_pad(sim, crate, &held, sizeof held) == 0 && held.move_x == 5);
  CHECK(rollgas_body(sim, crate, &body, sizeof body) == 0 && body.position.z == NUM(-2));
  step(REST), step(HIDE);
  CHECK(actor(crate).team == 9 && actor(crate).summoner == hero && !actor(crate).ready);
  ABSENT(rollgas_body(sim, crate, &body, sizeof body));
  CHECK(GIVES(DESPAWN, DESPAWNED)->actor == crate);
  CHECK(GIVES(HIDE, WARNING)->detail == ROLLGAS_DETAIL_INVALID_REQUEST);

  step(GIVE_SWORD), step(GIVE_AXE);
  CHECK(GIVES(EQUIP, EQUIPPED)->id == ID(ITEM, "Axe") && GIVES(UNEQUIP, UNEQUIPPED)->id == ID(ITEM, "Axe"));
  step(DRESS), step(RESPAWN), step(NOTHING);
  CHECK(rollgas_life(sim, hero, &life, sizeof life) == 0 && life.pawn == ID(PAWN, "Suit"));
  CHECK(value_of(sim, hero, "Health") > 0 && GIVES(SCORE, SCORE)->number == 4);
  unsigned faces = 0;
  for (int rolls = 0; rolls < 100; rolls++) step(ROLL), faces |= 1u << rolled;
  CHECK(faces == 0x3f);
  RollgasStanding standing;
  step(NEXT_MODE), step(NOTHING);
  CHECK(rollgas_standing(sim, &standing, sizeof standing) == 0 && standing.mode == ID(MODE, "Second"));
}

int main(void) {
  RollgasCode *code;
  OK(rollgas_code_new(0, 0, 0, &code));
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_BEFORE, make_request, NULL));
  OK(rollgas_rules_load_with("world.toml", code, &rules));
  rollgas_code_free(code);
  sim = start_match(rules, 2, 0);
  hero = actor_of(sim, 0), rival = actor_of(sim, 1);
  tags_and_effects();
  abilities_and_hits();
  actors_and_the_match();
  rollgas_sim_free(sim);
  rollgas_rules_free(rules);
  puts("the requests pass");
  return 0;
}
