// One peer of an online match over UDP, with a bot at the pad. It takes the flags of
// `netplay-demo peer`, and can play against it.
//
//     peer --game RULES --local-port 7000 --players localhost 127.0.0.1:7001
//     peer --game RULES --local-port 7001 --players 127.0.0.1:7000 localhost

#define _POSIX_C_SOURCE 200112L

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "rollgas.h"

enum { MOST_PLAYERS = 8, MOST_EVENTS = 256 };

static int word_count;
static char **words;

static void must(RollgasStatus status) {
  if (status < 0) {
    fprintf(stderr, "%s\n", rollgas_error_message());
    exit(1);
  }
}

// The words after a flag, which end in NULL; or NULL if the flag is not given.
static char **after(const char *flag) {
  for (int at = 1; at < word_count; at++) {
    if (strcmp(words[at], flag) == 0) return &words[at + 1];
  }
  return NULL;
}

static const char *text(const char *flag) { return after(flag) ? *after(flag) : NULL; }

static uint32_t number(const char *flag, uint32_t otherwise) {
  return text(flag) ? (uint32_t)strtoul(text(flag), NULL, 10) : otherwise;
}

// Who sits where. A newcomer's number of players is a stand-in, since it is sent the real match.
static RollgasSession *session_from_flags(uint32_t *players) {
  RollgasSession *session;
  if (after("--join")) {
    const uint32_t seat = number("--join", 0);
    const char *via = text("--via");
    *players = seat < 2 ? 2 : seat + 1;
    must(rollgas_session_joining(&seat, 1, &via, 1, &session));
  } else {
    const char *seats[MOST_PLAYERS];
    *players = 0;
    for (char **it = after("--players"); *it && **it != '-' && *players < MOST_PLAYERS; it++) {
      seats[(*players)++] = strcmp(*it, "localhost") == 0 ? "local" : *it;
    }
    must(rollgas_session_players(seats, *players, &session));
  }
  must(rollgas_session_set(session, ROLLGAS_SETTING_LATENCY_MS, number("--latency-ms", 0)));
  must(rollgas_session_set(session, ROLLGAS_SETTING_LOSS_PERCENT, number("--loss", 0)));
  return session;
}

static RollgasPad bot_pad(uint32_t frame, uint32_t player, uint32_t buttons) {
  const uint32_t beat = (frame / 12 + player) * 2654435761u;
  RollgasPad pad = {0};
  pad.move_x = (int8_t)(127 * ((int)(beat >> 8 & 0xff) % 3 - 1));
  pad.move_y = (int8_t)(127 * ((int)(beat >> 16 & 0xff) % 3 - 1));
  if (buttons > 0 && frame % 12 < 3) pad.buttons = ROLLGAS_BUTTON_BIT(1 + (beat >> 24) % buttons);
  return pad;
}

static void handle_events(RollgasNetplay *netplay) {
  RollgasEvent events[MOST_EVENTS];
  size_t count;
  must(rollgas_netplay_events(netplay, ROLLGAS_LIST(events), &count));
  for (const RollgasEvent *event = events; event < events + count; event++) {
    switch (event->type) {
      case ROLLGAS_EVENT_TYPE_JOIN_REQUESTED:
        must((after("--admit") ? rollgas_netplay_admit : rollgas_netplay_refuse)(netplay, &event->key));
        break;
      case ROLLGAS_EVENT_TYPE_JOINED:
        printf("player %" PRId32 " joined on frame %" PRIu32 "\n", event->player, event->frame);
        break;
      case ROLLGAS_EVENT_TYPE_DESYNC:
      case ROLLGAS_EVENT_TYPE_ABANDONED:
        fprintf(stderr, "the match has desynced, or this peer was dropped\n");
        exit(1);
      default:
        break;
    }
  }
}

static void write_replay(const RollgasNetplay *netplay, const RollgasSim *sim, const char *path) {
  RollgasBytes *replay;
  const uint8_t *bytes;
  size_t length;
  must(rollgas_netplay_replay(netplay, sim, &replay));
  must(rollgas_bytes_data(replay, &bytes, &length));
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0) {
    perror(path);
    exit(1);
  }
  rollgas_bytes_free(replay);
}

// An engine has a fixed update for this.
static void sleep_until_next_tick(struct timespec *due, uint32_t ticks_per_second) {
  due->tv_nsec += 1000000000 / (long)ticks_per_second;
  due->tv_sec += due->tv_nsec / 1000000000;
  due->tv_nsec %= 1000000000;
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, due, NULL);
}

int main(int argc, char **argv) {
  word_count = argc, words = argv;
  if (!text("--game") || !(text("--players") || (text("--join") && text("--via")))) {
    fprintf(stderr,
            "usage: peer --game RULES --local-port N (--players SEAT... | --join N --via ADDRESS)\n"
            "  [--seed N] [--mode NAME] [--frames N] [--admit] [--listen IP] [--record FILE]\n"
            "  [--latency-ms N] [--loss PERCENT]\n");
    return 2;
  }

  RollgasRules *rules;
  RollgasRulesInfo about;
  uint32_t buttons;
  must(rollgas_rules_load(text("--game"), &rules));
  must(rollgas_rules_info(rules, &about, sizeof about));
  must(rollgas_name_count(rules, ROLLGAS_NAME_BUTTON, &buttons));

  uint32_t players, local[MOST_PLAYERS];
  size_t local_count;
  RollgasSession *session = session_from_flags(&players);
  RollgasSetup *setup;
  RollgasSim *sim;
  RollgasNetplay *netplay;
  must(rollgas_setup_new(players, number("--seed", 0), &setup));
  if (text("--mode")) must(rollgas_setup_mode(setup, text("--mode")));
  must(rollgas_sim_new(rules, setup, &sim));
  must(rollgas_netplay_udp(sim, session, text("--listen"), (uint16_t)number("--local-port", 0), &netplay));
  must(rollgas_netplay_until_frame(netplay, number("--frames", 600)));
  must(rollgas_netplay_local_players(netplay, ROLLGAS_LIST(local), &local_count));

  RollgasNetplayInfo info = {0};
  struct timespec due;
  clock_gettime(CLOCK_MONOTONIC, &due);
  while (!info.finished) {
    RollgasPad pads[MOST_PLAYERS];
    for (size_t at = 0; at < local_count; at++) pads[at] = bot_pad(info.input_frame, local[at], buttons);
    must(rollgas_netplay_advance(netplay, sim, pads, sizeof *pads, local_count));
    handle_events(netplay);
    // An engine plays rollgas_netplay_notices and draws `sim` here.
    must(rollgas_netplay_info(netplay, &info, sizeof info));
    sleep_until_next_tick(&due, about.ticks_per_second);
  }

  uint32_t frame;
  uint64_t checksum;
  must(rollgas_frame(sim, &frame));
  must(rollgas_checksum(sim, &checksum));
  printf("frame %" PRIu32 "\nrollbacks %" PRIu64 "\nchecksum %016" PRIx64 "\n", frame, info.rollbacks, checksum);
  if (text("--record")) write_replay(netplay, sim, text("--record"));

  rollgas_netplay_free(netplay);
  rollgas_sim_free(sim);
  rollgas_setup_free(setup);
  rollgas_session_free(session);
  rollgas_rules_free(rules);
  return 0;
}
