"""Cameras that a test can plug in, feed and pull out, in the place of OpenCV's."""

import queue
import time

import cv2


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


class Webcam:
    """Sends what is put in ``pictures``. While it waits for more it is silent, until it is unplugged."""

    def __init__(self):
        self.pictures = queue.Queue()
        self.plugged_in = True
        self.holders = 0
        self.openings = 0
        self.settings = []

    def take(self):
        while self.plugged_in:
            try:
                return self.pictures.get(timeout=0.01)
            except queue.Empty:
                continue
        return None


class Rolling(Webcam):
    """Sends one picture over and over."""

    def __init__(self, image):
        super().__init__()
        self._image = image

    def take(self):
        time.sleep(1 / 30)
        return self._image


def plug_in(monkeypatch, webcams):
    """``webcams`` by number become the only cameras that there are."""

    class Capture:
        def __init__(self, number):
            webcam = webcams.get(number)
            self._webcam = webcam if webcam and webcam.plugged_in else None
            if self._webcam:
                self._webcam.holders += 1
                self._webcam.openings += 1

        def isOpened(self):
            return self._webcam is not None

        def get(self, setting):
            return dict(self._webcam.settings).get(setting, 0)

        def set(self, *setting_and_value):
            self._webcam.settings.append(setting_and_value)
            return True

        def read(self):
            image = self._webcam.take()
            return image is not None, image

        def release(self):
            if self._webcam:
                self._webcam.holders -= 1
                self._webcam = None

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr("ladon.vision.frames.camera._device_name", lambda number: f"Webcam {number}")
