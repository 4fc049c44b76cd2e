// A worker that sends a message on every tick. A hidden page's own timers fire once a second.
setInterval(() => postMessage(null), 1000 / 60);
