# shellcheck shell=bash disable=SC2154
# The parts of .ci/slow/windows, which sources this file and runs each in a subshell.

check_pins() {
  build_programs
  wine "$built/platforms.exe" | diff .ci/platforms/pinned.txt - ||
    fail "Windows does not give the pinned checksums"
}

rollgas() {
  wine "$built/rollgas.exe" "$@"
}

# Prints these keys of the JSON object on standard input.
keys() {
  python3 -c 'import json, sys; print(*map(json.load(sys.stdin).__getitem__, sys.argv[1:]))' "$@"
}

# refuses WORDS ARGUMENT...
refuses() {
  local said status=0
  said=$(rollgas "${@:2}" 2>&1) || status=$?
  [[ $status == 2 && $said == *"$1"* ]] || fail "rollgas ${*:2} exited $status, and said: $said"
}

check_command() {
  build_programs
  build_for_linux
  cd "$scratch" || exit
  local game='Mes jeux\épée 火' here='Mes jeux/épée 火' log fingerprint checksum path
  log=$game'\inputs.csv'
  fingerprint=$("$linux/rollgas" check "$root/cli/starter" --json | keys fingerprint)
  checksum=$("$linux/rollgas" run "$root/cli/starter" --inputs "$root/cli/starter/inputs.csv" \
    --record linux.replay --json | keys checksum)

  rollgas new "$game"
  diff -r "$root/cli/starter" "$here" || fail "\`new\` wrote other files than the starter's"
  # Windows editors end lines with CRLF, and some start a file with a byte-order mark.
  mkdir "$here/coups spéciaux"
  mv "$here/moves.toml" "$here/coups spéciaux"
  sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' "$here"/*.{toml,csv} "$here"/*/*.toml
  for path in "$game" "$game\\" "Z:${scratch//\//\\}\\$game" "\\\\?\\Z:${scratch//\//\\}\\$game" "$here"; do
    same "the fingerprint of $path" "$(rollgas check "$path" --json | keys fingerprint)" "$fingerprint"
  done
  same "the scenarios that pass and fail" "$(rollgas test "$game" --json | keys passed failed)" "1 0"

  # A sheet in another folder, which the rules name with a step upwards and the other slash.
  mkdir -p 'à part/règles' 'à part/données'
  printf '%s\n' 'sheets = [{ file = "../données/coût.csv", fills = "abilities" }]' 'abilities.Dodge = {}' \
    'ability_sets.Moves.abilities = [{ ability = "Dodge" }]' 'actors.Hero.ability_sets = ["Moves"]' \
    'game.player = "Hero"' >'à part/règles/game.toml'
  printf 'name,cooldown\r\nDodge,90\r\n' >'à part/données/coût.csv'
  for path in '.\à part' "\\\\?\\Z:${scratch//\//\\}"'\à part'; do
    same "the fingerprint of $path" "$(rollgas check "$path" --json | keys fingerprint)" \
      "$("$linux/rollgas" check 'à part' --json | keys fingerprint)"
  done

  # The second run replaces the first one's file.
  local replay='Mes jeux\première partie.replay'
  rollgas run "$game" --inputs "$log" --seed 1 --record "$replay" >/dev/null
  same "the run's checksum" \
    "$(rollgas run "$game" --inputs "$log" --rollback 3 --record "$replay" --json | keys checksum)" "$checksum"
  same "Windows's replay on Linux" \
    "$("$linux/rollgas" replay "${replay/\\//}" --json | keys verified checksum)" "True $checksum"
  same "Linux's replay on Windows" \
    "$(rollgas replay linux.replay --game "$game" --json | keys verified checksum)" "True $checksum"
  same "a folder's replays" "$(rollgas replay 'Mes jeux' --json | keys passed failed)" "1 0"
  same "the files that are left" "$(find 'Mes jeux' -mindepth 1 -maxdepth 1 -printf '%f\n' | sort | xargs)" "première partie.replay épée 火"

  # Windows ignores case, so these name the file that is being read, and one file twice.
  refuses "being read" replay "$replay" --export-save 'MES JEUX\Première Partie.replay' --force
  refuses "two outputs" replay "$replay" --export-save out --export-rules OUT
  rollgas run "$game" --inputs "$log" --record NUL >/dev/null
  [[ ! -e NUL ]] || fail "\`--record NUL\` made a file"
  echo 'speed = ' >"$here/coups spéciaux/cassé.toml"
  refuses 'coups spéciaux\cassé.toml:1' check "$game"
  echo "fingerprint $fingerprint, checksum $checksum"
}

check_udp() {
  build_programs
  build_for_linux
  cd "$scratch" || exit
  local ours theirs peer checksum
  read -r ours theirs < <(python3 -c '
import socket
sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(2)]
for it in sockets: it.bind(("127.0.0.1", 0))
print(*(it.getsockname()[1] for it in sockets))')
  local match=(--game duel --seed 5 --frames 600 --latency-ms 30 --loss 5 --wait 300 --headless --json)

  # The Windows peer starts alone, since Windows reports a send to a closed port as an error from
  # the next receive. Its recording replaces an older file, which takes a rename while it is open.
  cp "$root/.ci/platforms/pinned.txt" windows.replay
  wine "$built/netplay-demo.exe" peer "${match[@]}" --record windows.replay --force --key-file 'ma clé' \
    --local-port "$ours" --players localhost "127.0.0.1:$theirs" >windows.json &
  peer=$!
  until grep -qi ":$(printf %04x "$ours") " /proc/net/udp; do
    kill -0 $peer 2>/dev/null || fail "the Windows peer ended early: $(cat windows.json)"
    sleep 0.2
  done
  sleep 2
  "$linux/netplay-demo" peer "${match[@]}" --local-port "$theirs" \
    --players "127.0.0.1:$ours" localhost >linux.json || fail "the Linux peer: $(cat linux.json)"
  wait $peer || fail "the Windows peer: $(cat windows.json)"

  checksum=$(keys straight_checksum <linux.json)
  same "the Linux peer's match" "$(keys frames checksum <linux.json)" "600 $checksum"
  same "the Windows peer's match" "$(keys frames checksum <windows.json)" "600 $checksum"
  same "its replay on Linux" \
    "$("$linux/rollgas" replay windows.replay --json | keys verified checksum)" "True $checksum"
  (($(keys rollbacks <windows.json) > 0)) || fail "the Windows peer never rolled back"
  echo "checksum $checksum, after $(keys rollbacks <windows.json) and $(keys rollbacks <linux.json) rollbacks"
}

# The libraries that docs/windows.md lists after this name of a toolchain.
documented_libraries() {
  sed -n "s/^| $1 | .* | \`\(.*\)\` |$/\1/p" "$root/docs/windows.md"
}

check_c() {
  build_for_linux
  build --manifest-path integrations/c/Cargo.toml --lib
  local compile=("$mingw" -std=c99 -Wall -Wextra -Werror -I integrations/c/include integrations/c/examples/play.c)
  local libraries wanted played program rollback
  read -ra libraries < <(documented_libraries MinGW)
  mkdir "$scratch/dynamic" "$scratch/static"
  "${compile[@]}" "$built/librollgas_c.dll.a" -o "$scratch/dynamic/play.exe"
  "${compile[@]}" "$built/librollgas_c.a" "${libraries[@]}" -o "$scratch/static/play.exe"
  cp "$built/rollgas_c.dll" "$scratch/dynamic"

  cd "$scratch" || exit
  cp -r "$root/cli/starter" 'my game'
  wanted=$("$linux/rollgas" run 'my game' --inputs 'my game/inputs.csv' | grep '^checksum')
  for program in {dynamic,static}/play.exe; do
    for rollback in 0 3; do
      played=$(wine "$program" 'my game' 'my game\inputs.csv' $rollback | tr -d '\r')
      [[ $played == *"$wanted" ]] || fail "$program gives '$played', not '$wanted'"
    done
  done
  echo "$wanted"
}

# A static library is not linked, so rustc needs nothing of MSVC to build it.
check_msvc() {
  local asked
  asked=$(cross cargo rustc --locked --manifest-path integrations/c/Cargo.toml --target "$msvc" \
    --target-dir "$target/windows" --config profile.dev.incremental=false --color never \
    --lib --crate-type staticlib -- --print native-static-libs 2>&1) || fail "$asked"
  asked=$(sed -n 's/^note: native-static-libs: //p' <<<"$asked" | xargs -n1 | grep '\.lib$' | sort -u | xargs)
  same "the libraries for MSVC in docs/windows.md" "$asked" "$(documented_libraries MSVC)"
  echo "$asked"
}
