// Sessions over a transport written in C, which delays and loses datagrams on a clock of its own.
//
//     netplay FOLDER
//
// It leaves a replay and an input log of a match with chosen kinds and teams in FOLDER.

#include <inttypes.h>

#include "heat.h"

enum { PEERS = 3, QUEUE = 512, LATENCY_TICKS = 3, END = 140, EVENT_TYPES = 16 };

typedef struct {
  uint64_t from;
  uint32_t due;
  size_t length;
  uint8_t bytes[ROLLGAS_MAX_DATAGRAM];
} Datagram;

typedef struct {
  RollgasSim *sim;
  RollgasNetplay *netplay;
  Datagram inbox[QUEUE];
  uint32_t first, last;
  int released, seen[EVENT_TYPES], vents_confirmed;
  RollgasEvent latest[EVENT_TYPES];
} Peer;

static Peer peers[PEERS];
static uint32_t now, sent;
static bool admits;
static HeatIds ids;
static RollgasRules *rules;

static bool send_datagram(void *user, uint64_t to, const uint8_t *bytes, size_t length) {
  Peer *receiver = &peers[to];
  CHECK(to < PEERS && length <= ROLLGAS_MAX_DATAGRAM);
  if (++sent % 11 == 0 || receiver->last - receiver->first == QUEUE) return true;
  Datagram *datagram = &receiver->inbox[receiver->last++ % QUEUE];
  datagram->from = (uint64_t)((Peer *)user - peers);
  datagram->due = now + LATENCY_TICKS;
  datagram->length = length;
  memcpy(datagram->bytes, bytes, length);
  return true;
}

static int32_t receive_datagram(void *user, uint64_t *from, uint8_t *buffer, size_t capacity) {
  Peer *peer = user;
  const Datagram *datagram = &peer->inbox[peer->first % QUEUE];
  if (peer->first == peer->last || datagram->due > now) return 0;
  CHECK(datagram->length <= capacity);
  peer->first++;
  *from = datagram->from;
  memcpy(buffer, datagram->bytes, datagram->length);
  return (int32_t)datagram->length;
}

static uint64_t microseconds(void *user) {
  (void)user;
  return (uint64_t)now * 1000000 / 60;
}

static void release(void *user) { ((Peer *)user)->released++; }

static RollgasTransport transport_of(Peer *peer) {
  return (RollgasTransport){peer, send_datagram, receive_datagram, microseconds, release, 1};
}

// Starts a peer, and frees `session`.
static void open_peer(size_t at, RollgasSim *sim, RollgasSession *session) {
  const RollgasTransport transport = transport_of(&peers[at]);
  memset(&peers[at], 0, sizeof(Peer));
  peers[at].sim = sim;
  OK(rollgas_netplay_new(sim, session, &transport, &peers[at].netplay));
  OK(rollgas_netplay_until_frame(peers[at].netplay, END));
  rollgas_session_free(session);
}

static RollgasSession *seats(const char *a, const char *b, const char *c) {
  const char *all[] = {a, b, c};
  RollgasSession *session;
  OK(rollgas_session_players(all, c ? 3 : 2, &session));
  return session;
}

static RollgasSession *joining(uint32_t player) {
  const char *via = "0";
  RollgasSession *session;
  OK(rollgas_session_joining(&player, 1, &via, 1, &session));
  return session;
}

static void close_peer(Peer *peer) {
  if (!peer->netplay) return;
  rollgas_netplay_free(peer->netplay);
  rollgas_sim_free(peer->sim);
  CHECK(peer->released == 1);
  peer->netplay = NULL;
}

static RollgasNetplayInfo info_of(const RollgasNetplay *netplay) {
  RollgasNetplayInfo info;
  OK(rollgas_netplay_info(netplay, &info, sizeof info));
  return info;
}

static RollgasStatus tick(Peer *peer) {
  const RollgasPad pad = heat_pad(rules, info_of(peer->netplay).input_frame);
  RollgasEvent events[16];
  RollgasNotice notices[64];
  size_t count;
  OK(rollgas_netplay_local_players(peer->netplay, NULL, 0, 0, &count));
  const RollgasStatus status = rollgas_netplay_advance(peer->netplay, peer->sim, &pad, sizeof pad, count);
  OK(rollgas_netplay_events(peer->netplay, ROLLGAS_LIST(events), &count));
  for (const RollgasEvent *it = events; it < events + count; it++) {
    peer->seen[it->type]++;
    peer->latest[it->type] = *it;
    if (it->type != ROLLGAS_EVENT_TYPE_JOIN_REQUESTED) continue;
    OK((admits ? rollgas_netplay_admit : rollgas_netplay_refuse)(peer->netplay, &it->key));
  }
  OK(rollgas_netplay_notices(peer->netplay, ROLLGAS_LIST(notices), &count));
  while (count--) peer->vents_confirmed += notices[count].change == ROLLGAS_CHANGE_CONFIRMED;
  return status;
}

// Runs every peer for some ticks, or until all have finished or one fails.
static RollgasStatus run(uint32_t ticks) {
  for (bool is_over = false; ticks-- && !is_over; now++) {
    is_over = true;
    for (Peer *peer = peers; peer < peers + PEERS; peer++) {
      const RollgasStatus status = peer->netplay ? tick(peer) : ROLLGAS_STATUS_OK;
      if (status != ROLLGAS_STATUS_OK) return status;
      is_over &= !peer->netplay || info_of(peer->netplay).finished;
    }
  }
  return ROLLGAS_STATUS_OK;
}

static void a_third_player_joins_a_match_with_game_code(void) {
  RollgasKey secret, key, owner;
  RollgasSession *newcomer = joining(2);
  OK(rollgas_key_generate(&secret));
  OK(rollgas_key_public(&secret, &key));
  OK(rollgas_session_identity(newcomer, &secret));
  admits = true;
  open_peer(0, start_match(rules, 3, 7), seats("local", "1", "empty"));
  open_peer(1, start_match(rules, 3, 7), seats("0", "local", "empty"));
  OK(run(40));
  open_peer(2, start_match(rules, 3, 0), newcomer);
  OK(run(600));

  const RollgasEvent asked = peers[0].latest[ROLLGAS_EVENT_TYPE_JOIN_REQUESTED];
  CHECK(asked.player == 2 && asked.seats == 1 && memcmp(&asked.key, &key, sizeof key) == 0);
  CHECK(rollgas_netplay_seat_owner(peers[1].netplay, 2, &owner) == 0 && memcmp(&owner, &key, sizeof key) == 0);
  for (const Peer *peer = peers; peer < peers + PEERS; peer++) {
    uint64_t last;
    CHECK(peer->seen[ROLLGAS_EVENT_TYPE_FINISHED] == 1 && peer->seen[ROLLGAS_EVENT_TYPE_DESYNC] == 0);
    CHECK(peer->latest[ROLLGAS_EVENT_TYPE_JOINED].player == 2 && info_of(peer->netplay).rollbacks > 0);
    CHECK(checksum_of(peer->sim) == checksum_of(peers[0].sim) && totals_of(peer->sim).frames == END);
    CHECK(rollgas_netplay_checksum(peer->netplay, END - 1, &last) == 0 && last == checksum_of(peer->sim));
    CHECK(value_of(peer->sim, actor_of(peer->sim, 1), "Score") == NUM(END / 20 * 8 * 1.5));
    CHECK(value_of(peer->sim, actor_of(peer->sim, 2), "Score") > 0);
  }
  CHECK(peers[0].vents_confirmed == (int)totals_of(peers[0].sim).vents);

  RollgasPeerInfo link;
  OK(rollgas_netplay_peer(peers[0].netplay, 1, &link, sizeof link));
  CHECK(link.ping_ms >= 2 * LATENCY_TICKS * 1000 / 60 - 1 && link.frames_compared == END);
  ABSENT(rollgas_netplay_peer(peers[0].netplay, 0, &link, sizeof link));

  RollgasBytes *bytes;
  RollgasReplay *replay;
  RollgasReplayInfo about;
  OK(rollgas_netplay_replay(peers[2].netplay, peers[2].sim, &bytes));
  OK(rollgas_replay_from_bytes(file_of(bytes).bytes, file_of(bytes).length, &replay));
  OK(rollgas_replay_info(replay, &about, sizeof about));
  CHECK(about.first_frame == 0 && about.end_frame == END && about.ending == ROLLGAS_ENDING_NO_RESULT);
  rollgas_replay_free(replay);
  rollgas_bytes_free(bytes);
  for (Peer *peer = peers; peer < peers + PEERS; peer++) close_peer(peer);
}

static void peers_are_refused_with_a_reason(void) {
  RollgasRules *newer = heat_rules(heat_code(2, sizeof(Gun), &ids), &ids);
  open_peer(0, start_match(rules, 2, 7), seats("local", "1", NULL));
  open_peer(1, start_match(newer, 2, 7), seats("0", "local", NULL));
  rollgas_rules_free(newer);
  FAILS(run(100), REFUSED, "version");
  close_peer(&peers[1]), close_peer(&peers[0]);

  admits = false;
  open_peer(0, start_match(rules, 2, 7), seats("local", "empty", NULL));
  open_peer(1, start_match(rules, 2, 7), joining(1));
  FAILS(run(100), NOT_ADMITTED, "");
  close_peer(&peers[1]), close_peer(&peers[0]);

  RollgasSession *hasty = seats("local", "1", NULL);
  OK(rollgas_session_set(hasty, ROLLGAS_SETTING_HANDSHAKE_TIMEOUT_MS, 100));
  open_peer(0, start_match(rules, 2, 7), hasty);
  FAILS(run(10), NO_ANSWER, "1");
  close_peer(&peers[0]);
}

static void spoil(void *user, RollgasWorld *world) {
  uint32_t frame;
  Totals totals = totals_of(inside(world));
  (void)user;
  OK(rollgas_frame(inside(world), &frame));
  totals.vents += frame == 5;
  OK(rollgas_world_set_state(world, &totals, sizeof totals));
}

static void store(const char *folder, const char *name, RollgasFile file) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *out = fopen(path, "wb");
  CHECK(out && fwrite(file.bytes, 1, file.length, out) == file.length && fclose(out) == 0);
}

static void a_desync_is_reported(const char *folder) {
  RollgasCode *code = heat_code(1, sizeof(Gun), &ids);
  OK(rollgas_code_hook(code, ROLLGAS_HOOK_BEFORE, spoil, NULL));
  RollgasRules *faulty = heat_rules(code, &ids);
  open_peer(0, start_match(rules, 2, 7), seats("local", "1", NULL));
  open_peer(1, start_match(faulty, 2, 7), seats("0", "local", NULL));
  rollgas_rules_free(faulty);
  OK(run(50));
  for (size_t at = 0; at < 2; at++) {
    RollgasBytes *report;
    CHECK(peers[at].latest[ROLLGAS_EVENT_TYPE_DESYNC].frame == 5);
    OK(rollgas_netplay_desync_report(peers[at].netplay, peers[at].sim, 5, &report));
    store(folder, at ? "1.report" : "0.report", file_of(report));
    rollgas_bytes_free(report);
  }
  close_peer(&peers[1]), close_peer(&peers[0]);
}

static void mistakes(void) {
  RollgasSim *sim = start_match(rules, 2, 0);
  RollgasSession *session = seats("local", "no port", NULL);
  RollgasTransport transport = transport_of(&peers[0]);
  RollgasNetplay *netplay;
  peers[0].released = 0;
  FAILS(rollgas_netplay_udp(sim, session, NULL, 0, &netplay), ARGUMENT, "`no port`");
  FAILS(rollgas_netplay_new(sim, session, &transport, &netplay), ARGUMENT, "decimal");
  CHECK(netplay == NULL && peers[0].released == 1);
  FAILS(rollgas_session_set(session, 0, 1), ARGUMENT, "ROLLGAS_SETTING");
  rollgas_session_free(session);
  session = seats("local", "empty", NULL);
  FAILS(rollgas_netplay_udp(sim, session, "here", 0, &netplay), ARGUMENT, "not an IP address");
  OK(rollgas_netplay_udp(sim, session, NULL, 0, &netplay));
  RollgasNetplay *second;
  FAILS(rollgas_netplay_udp(sim, session, "127.0.0.1", info_of(netplay).port, &second), NETWORK, "cannot bind");
  FAILS(rollgas_netplay_advance(netplay, sim, NULL, 0, 0), ARGUMENT, "inputs");
  FAILS(rollgas_netplay_disconnect(netplay, 200), ARGUMENT, "the most is 7");
  RollgasSession *mirror = seats("local", "127.0.0.1:7000", NULL);
  FAILS(rollgas_netplay_udp(sim, mirror, NULL, 7000, &second), ARGUMENT, "own address");
  rollgas_session_free(mirror);
  OK(rollgas_session_set(session, ROLLGAS_SETTING_INPUT_DELAY, 17));
  FAILS(rollgas_netplay_udp(sim, session, NULL, 0, &second), ARGUMENT, "input delay");
  rollgas_netplay_free(netplay);
  rollgas_session_free(session);
  rollgas_sim_free(sim);
}

static bool is_decided(void *user, const RollgasSim *sim) {
  RollgasStanding standing;
  (void)user;
  OK(rollgas_standing(sim, &standing, sizeof standing));
  return standing.decided;
}

// In tests/rules.toml, one punch kills a Dummy, and one kill wins SuddenDeath.
static void an_offline_match_with_a_command_is_stored(const char *folder) {
  RollgasRules *plain;
  RollgasSetup *setup;
  RollgasSim *sim;
  RollgasNetplay *netplay;
  OK(rollgas_rules_load("rules.toml", &plain));
  OK(rollgas_setup_new(2, 5, &setup));
  OK(rollgas_setup_mode(setup, "SuddenDeath"));
  OK(rollgas_setup_kind(setup, 1, "Dummy"));
  OK(rollgas_setup_team(setup, 0, 4));
  OK(rollgas_sim_new(plain, setup, &sim));
  OK(rollgas_netplay_offline(sim, &netplay));
  OK(rollgas_netplay_until(netplay, is_decided, NULL));
  OK(rollgas_command(sim, 0, "Buy Count=2"));
  for (int ticks = 0; !info_of(netplay).finished; ticks++) {
    RollgasPad pads[2] = {{0}};
    if (ticks == 5) pads[0].buttons = ROLLGAS_BUTTON_BIT(id_in(plain, ROLLGAS_NAME_BUTTON, "Punch"));
    OK(rollgas_netplay_advance(netplay, sim, pads, sizeof *pads, 2));
    CHECK(ticks < 20);
  }
  RollgasTag darts;
  size_t count;
  CHECK(info_of(netplay).decided && info_of(netplay).winner == 4 && info_of(netplay).rollbacks == 0);
  CHECK(rollgas_stats(sim, actor_of(sim, 0), &darts, sizeof darts, 1, &count) == 0 && darts.count == 3 + 2);

  RollgasBytes *bytes;
  RollgasReplay *replay;
  RollgasLog *log;
  uint8_t csv[4096];
  OK(rollgas_netplay_replay(netplay, sim, &bytes));
  OK(rollgas_replay_from_bytes(file_of(bytes).bytes, file_of(bytes).length, &replay));
  OK(rollgas_replay_log(replay, &log));
  OK(rollgas_log_to_csv(log, plain, csv, sizeof csv, &count));
  store(folder, "chosen.replay", file_of(bytes));
  store(folder, "chosen.csv", (RollgasFile){"", csv, count});
  printf("%016" PRIx64 "\n", checksum_of(sim));

  rollgas_log_free(log), rollgas_replay_free(replay), rollgas_bytes_free(bytes);
  rollgas_netplay_free(netplay), rollgas_sim_free(sim), rollgas_setup_free(setup), rollgas_rules_free(plain);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  rules = heat_rules(heat_code(1, sizeof(Gun), &ids), &ids);
  a_third_player_joins_a_match_with_game_code();
  peers_are_refused_with_a_reason();
  a_desync_is_reported(argv[1]);
  mistakes();
  an_offline_match_with_a_command_is_stored(argv[1]);
  rollgas_rules_free(rules);
  return 0;
}
