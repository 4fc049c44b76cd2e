// Levels, searches, the HUD, refusals and axes, against tests/yard.toml.

#include "check.h"

static RollgasRules *rules;
static RollgasSim *sim;
static RollgasActorId first, second, key, ghoul;

static RollgasId id(RollgasNameKind kind, const char *name) { return id_in(rules, kind, name); }

static void furnish(void *user, RollgasWorld *world) {
  const RollgasSim *seen;
  const RollgasVec3 near = {0, 0, NUM(0.25)}, far = {NUM(-8), 0, NUM(-7)};
  (void)user;
  OK(rollgas_world_sim(world, &seen));
  OK(rollgas_world_give_item(world, actor_of(seen, 0), id(ROLLGAS_NAME_ITEM, "Gun")));
  OK(rollgas_world_spawn(world, id(ROLLGAS_NAME_ACTOR_KIND, "Key"), &near, 0, -1, 0, &key));
  OK(rollgas_world_spawn(world, id(ROLLGAS_NAME_ACTOR_KIND, "Ghoul"), &far, 0, 7, first, &ghoul));
}

static void step(int frames, const char *button) {
  RollgasPad pads[2] = {{0}};
  if (button) pads[0].buttons = ROLLGAS_BUTTON_BIT(id(ROLLGAS_NAME_BUTTON, button));
  while (frames--) OK(rollgas_step(sim, pads, sizeof *pads, 2));
}

static void the_level(void) {
  RollgasId level;
  RollgasSolid solids[4];
  RollgasVolume volume;
  size_t count, doors = 0, triangles = 0;
  OK(rollgas_level(sim, &level));
  CHECK(level == id(ROLLGAS_NAME_LEVEL, "Yard"));
  OK(rollgas_solids(sim, ROLLGAS_LIST(solids), &count));
  CHECK(count == 3);
  for (const RollgasSolid *it = solids; it < solids + count; it++) {
    doors += it->open_tag == id(ROLLGAS_NAME_TAG, "Door.Open") && !it->is_open &&
             it->min.x == NUM(-2) && it->max.z == NUM(4);
    triangles += it->is_triangle && it->surface == id(ROLLGAS_NAME_TAG, "Ground.Mud") &&
                 it->a.z + it->b.z + it->c.z == NUM(20 + 20 + 22);
  }
  CHECK(doors == 1 && triangles == 1);
  OK(rollgas_volumes(sim, &volume, sizeof volume, 1, &count));
  CHECK(volume.tag == id(ROLLGAS_NAME_TAG, "Volume.Shrine") && volume.shape.position.z == NUM(-6));
}

static void searches(void) {
  RollgasSearch search = {{NUM(-1), NUM(1), 0}, NUM(20), 0, ROLLGAS_SIDE_OTHERS, first, 0, {0}};
  const RollgasVec3 north = {0, 0, NUM(1)}, south = {0, 0, NUM(-1)}, east = {NUM(1), 0, 0};
  RollgasRayHit hit;
  OK(rollgas_raycast(sim, &search, sizeof search, &north, &hit, sizeof hit));
  CHECK(hit.actor == 0 && hit.distance == NUM(3));
  OK(rollgas_raycast(sim, &search, sizeof search, &east, &hit, sizeof hit));
  CHECK(hit.actor == second && hit.point.x == NUM(1 - 0.5));
  ABSENT(rollgas_raycast(sim, &search, sizeof search, &south, &hit, sizeof hit));

  RollgasFound found[2];
  size_t count;
  search.from.y = 0;
  OK(rollgas_nearest(sim, &search, sizeof search, ROLLGAS_LIST(found), &count));
  CHECK(count == 2 && found[0].actor == key && found[1].actor == second && found[1].distance == NUM(2));
  search.side = 9;
  FAILS(rollgas_nearest(sim, &search, sizeof search, ROLLGAS_LIST(found), &count), ARGUMENT, "SIDE");

  // A body 1 m wide stops half a metre short of the door at z = 3.
  RollgasStride stride = {.position = {NUM(-1), 0, 0}, .walk = {0, 0, NUM(5)}};
  RollgasFooting footing;
  OK(rollgas_slide(sim, first, &stride, sizeof stride, &footing, sizeof footing));
  CHECK(footing.grounded && llabs(footing.position.z - NUM(2.5)) < NUM(0.01));
}

static void the_hud(void) {
  RollgasItem item;
  RollgasPrompt prompt;
  RollgasBar bar;
  RollgasBody body;
  RollgasActor summon;
  size_t count;
  OK(rollgas_items(sim, first, &item, sizeof item, 1, &count));
  CHECK(count == 1 && item.equipped && item.magazine == 6 && item.reserve == 18 && !item.reloading);
  OK(rollgas_prompt(sim, first, &prompt, sizeof prompt));
  CHECK(prompt.thing == key && says(prompt.name, "Clé rouillée") && says(prompt.action, "Take"));
  CHECK(rollgas_body(sim, first, &body, sizeof body) == 0 && body.focus == key);
  ABSENT(rollgas_prompt(sim, ghoul, &prompt, sizeof prompt));
  OK(rollgas_bars(sim, first, &bar, sizeof bar, 1, &count));
  CHECK(bar.value == NUM(30) && bar.has_max && bar.max == NUM(40));
  CHECK(rollgas_actor(sim, ghoul, &summon, sizeof summon) == 0 && summon.team == 7);
}

static void refusals_combos_and_deaths(void) {
  const RollgasId flurry = id(ROLLGAS_NAME_ABILITY, "Flurry"), zap = id(ROLLGAS_NAME_ABILITY, "Zap");
  RollgasRefusal why;
  uint8_t words[40];
  size_t count;
  ABSENT(rollgas_why_not(sim, first, flurry, 0, &why, sizeof why));
  OK(rollgas_why_not(sim, first, zap, 0, &why, sizeof why));
  CHECK(why.reason == ROLLGAS_DETAIL_COST && why.attribute == id(ROLLGAS_NAME_ATTRIBUTE, "Mana"));
  OK(rollgas_explain(sim, first, zap, 0, words, sizeof words, &count));
  CHECK(says((RollgasText){(const char *)words, count}, "not enough Mana"));

  RollgasMovePart part;
  RollgasExecution run;
  RollgasCombo combo;
  step(1, "Flurry");
  CHECK(rollgas_move_part(sim, first, &part) == 0 && part == ROLLGAS_MOVE_PART_STARTUP);
  CHECK(rollgas_executions(sim, first, &run, sizeof run, 1, &count) == 0 && run.ability == flurry);
  step(5, NULL);
  CHECK(rollgas_move_part(sim, first, &part) == 0 && part == ROLLGAS_MOVE_PART_RECOVERY);
  OK(rollgas_combos(sim, second, &combo, sizeof combo, 1, &count));
  CHECK(count == 1 && combo.attacker == first && combo.hits == 2 && combo.moves == 1);
  step(14, NULL);
  OK(rollgas_why_not(sim, first, flurry, 0, &why, sizeof why));
  CHECK(why.reason == ROLLGAS_DETAIL_COOLDOWN && why.wait == 30 - 20 && says(why.text, "Not yet"));

  RollgasKill kill;
  RollgasLife life;
  step(10, NULL);
  step(4, "Flurry");
  OK(rollgas_kill_feed(sim, &kill, sizeof kill, 1, &count));
  CHECK(count == 1 && kill.killer == first && kill.victim == second);
  OK(rollgas_life(sim, second, &life, sizeof life));
  CHECK(life.deaths == 1 && life.killer == first && life.respawns_in <= 100);
}

static void rules_from_an_archive(void) {
  const RollgasId mana = id(ROLLGAS_NAME_ATTRIBUTE, "Mana");
  RollgasText icon;
  CHECK(rollgas_data(rules, ROLLGAS_NAME_ATTRIBUTE, mana, "icon", &icon) == 0 && says(icon, "drop.png"));
  ABSENT(rollgas_data(rules, ROLLGAS_NAME_ATTRIBUTE, mana, "name", &icon));

  const RollgasFile files[] = {text_file("attributes.Mana.base = 1"), text_file("[scenario]")};
  RollgasRules *packed;
  OK(rollgas_rules_parse(files, 2, &packed));
  rollgas_rules_free(packed);
  FAILS(rollgas_rules_parse(&files[1], 1, &packed), SOURCE, "`files` holds no rules");
  const RollgasFile empty = text_file("");
  OK(rollgas_rules_parse(&empty, 1, &packed));
  rollgas_rules_free(packed);
}

static void paths(void) {
  RollgasVec3 corners[16];
  size_t count;
  CHECK(rollgas_navmesh(sim, ghoul, NULL, 0, 0, &count) == 0 && count > 0);
  OK(rollgas_path(sim, ghoul, ROLLGAS_LIST(corners), &count));
  CHECK(count > 0 && corners[count - 1].x > NUM(-4) && corners[count - 1].z > NUM(-3));
  CHECK(rollgas_path(sim, first, NULL, 0, 0, &count) == 0 && count == 0);
}

static void axes_and_arithmetic(void) {
  const RollgasVec3 ours = {NUM(1), NUM(2), NUM(3)};
  RollgasVec3 at;
  RollgasAngle yaw;
  OK(rollgas_axes_position(ROLLGAS_AXES_UNREAL, &ours, &at));
  CHECK(at.x == NUM(100) && at.y == NUM(-300) && at.z == NUM(200));
  OK(rollgas_axes_position(ROLLGAS_AXES_RIGHT_HANDED, &ours, &at));
  CHECK(at.x == NUM(1) && at.y == NUM(2) && at.z == NUM(-3));
  CHECK(rollgas_axes_yaw(ROLLGAS_AXES_UNREAL, 1000, &yaw) == 0 && yaw == 65536 - 1000);
  FAILS(rollgas_axes_yaw(0, 0, &yaw), ARGUMENT, "ROLLGAS_AXES");
  CHECK(rollgas_num_mul(NUM(1.5), ROLLGAS_NUM(-4)) == NUM(-6) && rollgas_num_div(NUM(1), NUM(4)) == NUM(0.25));
  CHECK(rollgas_num_sqrt(NUM(9)) == NUM(3) && rollgas_angle_atan2(NUM(1), 0) == 65536 / 4);
  CHECK(rollgas_angle_sin(65536 / 4) == NUM(1) && rollgas_angle_cos(65536 / 2) == NUM(-1));
}

int main(void) {
  RollgasCode *code;
  OK(rollgas_code_new(0, 0, 0, &code));
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_START, furnish, NULL));
  OK(rollgas_rules_load_with("yard.toml", code, &rules));
  rollgas_code_free(code);
  sim = start_match(rules, 2, 0);
  first = actor_of(sim, 0), second = actor_of(sim, 1);
  step(2, NULL);
  the_level();
  searches();
  the_hud();
  refusals_combos_and_deaths();
  paths();
  rules_from_an_archive();
  axes_and_arithmetic();
  rollgas_sim_free(sim);
  rollgas_rules_free(rules);
  puts("the views pass");
  return 0;
}
