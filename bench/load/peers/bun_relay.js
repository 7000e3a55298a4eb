// A relay on Bun's built-in publish and subscribe, which is uWebSockets.
const TOPIC = "updates";

Bun.serve({
  hostname: "127.0.0.1",
  port: Number(process.argv[2]),
  async fetch(request, server) {
    if (request.method !== "POST") return server.upgrade(request) ? undefined : new Response(null, { status: 426 });
    server.publish(TOPIC, await request.text());
    return new Response(null, { status: 204 });
  },
  websocket: { open: (viewer) => viewer.subscribe(TOPIC), message() {}, sendPings: false, idleTimeout: 0 },
});
