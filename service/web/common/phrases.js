// The words of the parts that every page shares, in English and Russian.

import { translator } from "./i18n.js";

export const t = translator({
  brand: ["Ladon", "Ладонь"],
  otherLanguage: ["Русский", "English"],
  unreachable: [
    "The referee does not answer. Check that Ladon is running and that this device is on the same Wi-Fi.",
    "Судья не отвечает. Проверьте, что Ladon запущен, а это устройство в той же сети Wi-Fi.",
  ],
  reconnecting: ["Connection lost. Coming back to the same game…", "Связь пропала. Возвращаемся в ту же игру…"],

  "camera.insecure": [
    "Browsers allow a camera only over HTTPS, or on the computer that runs Ladon.",
    "Браузеры разрешают камеру только по HTTPS или на том компьютере, где запущен Ladon.",
  ],
  "camera.refused": [
    "The browser was not allowed to use the camera. Press the icon beside the address, allow the camera, and try again.",
    "Браузеру не разрешили включить камеру. Нажмите значок рядом с адресом, разрешите камеру и попробуйте снова.",
  ],
  "camera.missing": [
    "No camera was found. Plug one in and try again.",
    "Камера не найдена. Подключите её и попробуйте снова.",
  ],
  "camera.busy": [
    "The camera would not start. Close other programs that use it, and try again.",
    "Камера не включилась. Закройте другие программы, которые её используют, и попробуйте снова.",
  ],
  "camera.lost": [
    "The camera has stopped. Plug it back in and try again.",
    "Камера отключилась. Подключите её и попробуйте снова.",
  ],

  "trouble.no_hands": ["Hold an open palm up to the camera.", "Покажите камере раскрытую ладонь."],
  "trouble.no_palm": ["Open the palm flat, fingers apart.", "Раскройте ладонь и расправьте пальцы."],
  "trouble.too_dark": ["It is too dark. Turn on a lamp.", "Слишком темно. Включите лампу."],
  "trouble.too_far": ["Bring the palm closer to the camera.", "Поднесите ладонь ближе к камере."],
  "trouble.too_close": ["Move the palm back from the camera.", "Отодвиньте ладонь от камеры."],
  "trouble.too_slanted": [
    "Turn the palm to face the camera, or tilt the lid.",
    "Поверните ладонь к камере или наклоните экран.",
  ],
  "trouble.off_edge": ["Move the palm to the middle of the picture.", "Сдвиньте ладонь к середине кадра."],

  seatingHelp: [
    "Each player scans their own code, on the same Wi-Fi. A code works once.",
    "Каждый сканирует свой код, подключившись к той же сети Wi-Fi. Код срабатывает один раз.",
  ],
  seatingNeedsLan: [
    "To seat phones, start Ladon with “ladon serve --lan”.",
    "Чтобы подключить телефоны, запустите Ladon командой «ladon serve --lan».",
  ],
  codeFor: ["QR code for {name}", "QR-код: {name}"],
  seated: ["Seated", "На месте"],
  newCode: ["New code", "Новый код"],
  padLabel: ["Draw here with a finger or the mouse", "Рисуйте здесь пальцем или мышью"],
});
