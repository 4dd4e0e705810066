// A camera that the test paces. It shows the next picture only when the page has taken the last one, and stamps each
// with the clip's own time, so a slow machine sees the same video as a fast one.
(() => {
  if (!navigator.mediaDevices) return;
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
  const tracks = [];
  let clip = { frames: [], loop: false };
  let position = 0;
  let clock = 0;
  let showing = null;
  let loading = false;

  function paint() {
    const context = canvas.getContext("2d");
    if (showing) context.drawImage(showing, 0, 0);
    else context.fillRect(0, 0, canvas.width, canvas.height);
    for (const track of tracks) track.requestFrame();
  }

  async function advance() {
    if (clip.loop) position %= clip.frames.length;
    if (loading || position >= clip.frames.length) return;
    loading = true;
    const { jpeg, step } = clip.frames[position++];
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (c) => c.charCodeAt(0))]));
    showing?.close();
    showing = picture;
    if (canvas.width !== picture.width) canvas.width = picture.width;
    if (canvas.height !== picture.height) canvas.height = picture.height;
    clock += step * 1000;
    loading = false;
    paint();
  }

  // The browser may drop a frame between the canvas and the video, so the picture is offered again.
  setInterval(paint, 500);

  navigator.mediaDevices.getUserMedia = async () => {
    if (window.fakeCamera.refusal) throw new DOMException("refused by the test", window.fakeCamera.refusal);
    canvas.getContext("2d");
    const stream = canvas.captureStream(0);
    tracks.push(stream.getVideoTracks()[0]);
    paint();
    return stream;
  };

  const { requestVideoFrameCallback } = HTMLVideoElement.prototype;
  let delivered = -1;
  HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
    return requestVideoFrameCallback.call(this, (now, metadata) => {
      delivered = clock;
      callback(now, { ...metadata, captureTime: clock });
    });
  };

  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (source, ...rest) {
    drawImage.call(this, source, ...rest);
    if (source instanceof HTMLVideoElement && source.srcObject && delivered === clock) advanceWhenRead();
  };

  // A page runs ahead of a slow service, and at last drops frames. This camera waits for the service instead.
  let socket = null;
  let waiting = null;
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    if (message instanceof Blob && socket !== this) {
      socket = Object.assign(this, { sent: 0 });
      this.addEventListener("message", ({ data }) => (this.taken = JSON.parse(data).taken ?? this.taken));
    }
    if (message instanceof Blob) this.sent += 1;
    send.call(this, message);
  };

  function advanceWhenRead() {
    clearTimeout(waiting);
    const isBehind = () => socket?.readyState === WebSocket.OPEN && socket.sent - (socket.taken ?? 0) >= 2;
    waiting = setTimeout(() => (socket?.url.endsWith("/live") || !isBehind() ? advance() : advanceWhenRead()), 5);
  }

  window.fakeCamera = {
    refusal: null,
    show(frames, loop) {
      clip = { frames, loop };
      position = 0;
      return advance();
    },
    left: () => clip.frames.length - position,
  };
})();
