// The words of the parts that every page shares, in English and Russian.

import { translator } from "./i18n.js";

export const t = translator({
  brand: ["Ladon", "Ладонь"],
  otherLanguage: ["Русский", "English"],
  reconnecting: ["Connection lost. Coming back to the same game…", "Связь пропала. Возвращаемся в ту же игру…"],

  camera: ["Camera", "Камера"],
  cameraNumber: ["Camera {n}", "Камера {n}"],
  cameraBlind: ["The camera sees nothing", "Камера ничего не видит"],
  wasHidden: [
    "This page was hidden for {n} s, and the camera saw nothing.",
    "Страница была скрыта {n} с, и камера ничего не видела.",
  ],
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
  "trouble.too_slow": [
    "Too few pictures reach the referee. Close other programs, or turn on more light.",
    "До судьи доходит слишком мало кадров. Закройте другие программы или добавьте света.",
  ],
  "trouble.muted": [
    "The camera’s picture is blank. Open its shutter, or check its switch.",
    "Камера даёт пустую картинку. Откройте её шторку или проверьте выключатель.",
  ],
  "trouble.frozen": [
    "The camera’s picture has frozen. Turn the camera off and on again.",
    "Картинка с камеры застыла. Выключите камеру и включите снова.",
  ],

  seatingHelp: [
    "Each player scans their own code, on the same Wi-Fi. A code works once, and a new one shuts the old phone out.",
    "Каждый сканирует свой код, подключившись к той же сети Wi-Fi. Код срабатывает один раз, а новый отключает прежний телефон.",
  ],
  codeFor: ["QR code for {name}", "QR-код: {name}"],
  seated: ["Seated", "На месте"],
  newCode: ["New code", "Новый код"],
  padLabel: ["Draw here with a finger or the mouse", "Рисуйте здесь пальцем или мышью"],

  close: ["Close", "Закрыть"],
  cancel: ["Cancel", "Отмена"],
  tryAgain: ["Try again", "Попробовать снова"],
  sameName: [
    "Two players are called “{name}”. Change one, so that the referee can tell them apart.",
    "Двух игроков зовут «{name}». Измените одно имя, чтобы судья их различал.",
  ],
  notHere: [
    "Open this page on the computer that runs Ladon. Phones join by the QR codes that it shows.",
    "Откройте эту страницу на компьютере, где запущен Ladon. Телефоны подключаются по QR-кодам с его экрана.",
  ],
  apiKey: ["Or enter an API key", "Или введите ключ API"],
  apiKeyHelp: [
    "“ladon keys create phone”, run on that computer, makes one.",
    "Ключ выдаёт команда «ladon keys create phone» на том компьютере.",
  ],
  wrongKey: ["That key does not work.", "Этот ключ не подходит."],
  tapToStayAwake: ["Tap anywhere to keep the screen on", "Коснитесь экрана, чтобы он не гас"],

  phones: ["Phones", "Телефоны"],
  menu: ["Menu", "Меню"],
  pause: ["Pause", "Пауза"],
  paused: ["Paused", "Пауза"],
  resume: ["Resume", "Продолжить"],
  leave: ["Leave this game", "Выйти из игры"],
  end: ["End the game now", "Закончить игру"],
  endSure: ["End the game now? It cannot be resumed.", "Закончить игру сейчас? Продолжить её будет нельзя."],
  newGame: ["New game", "Новая игра"],
  playAgain: ["Play again", "Сыграть ещё раз"],
  playSmileys: ["Play Smileys", "Сыграть в «Смайлики»"],
  playPalm: ["Play Palm Reader", "Сыграть во «Всё на ладони»"],
  toNextGame: ["On to the next game", "К следующей игре"],
  movePhonesSure: [
    "The phones are seated in a game that is not finished. Moving them here ends that game.",
    "Телефоны подключены к недоигранной игре. Если перенести их сюда, та игра закончится.",
  ],
  movePhones: ["Move the phones", "Перенести телефоны"],
  scanAgain: ["Keep that game", "Оставить ту игру"],

  players: ["Players", "Игроки"],
  "playersHelp.ladon": [
    "A skipped player sits out this round. The ring closes round one who is dropped.",
    "Пропущенный игрок не участвует в этом раунде. Если игрока убрать, круг сомкнётся без него.",
  ],
  "playersHelp.smileys": [
    "A skipped player draws, and the turn passes. A bot plays the hand of one who is dropped.",
    "Пропущенный игрок берёт карту, и ход переходит дальше. Если игрока убрать, за него доиграет бот.",
  ],
  skip: ["Skip", "Пропустить"],
  drop: ["Drop", "Убрать"],
  dropSure: ["{name} leaves the game?", "{name} выходит из игры?"],
  "lastToLeave.ladon": [
    "This will end the game, which needs two players. It cannot be resumed.",
    "Игра на этом закончится: для неё нужны двое. Продолжить её будет нельзя.",
  ],
  "lastToLeave.smileys": [
    "This will end the game, since only bots would be left. It cannot be resumed.",
    "Игра на этом закончится: останутся одни боты. Продолжить её будет нельзя.",
  ],
  bringBack: ["Bring back", "Вернуть"],
  hasLeft: ["has left", "вне игры"],
  rename: ["Rename", "Переименовать"],
  renameTo: ["A new name for {name}", "{name}: новое имя"],
  replace: ["Replace", "Заменить"],
  replaceWith: ["Who takes over from {name}?", "{name} уступает место. Кому?"],
  done: ["Done", "Готово"],

  noSeat: ["This phone has no seat", "У этого телефона нет места за столом"],
  gameGone: ["That game is no longer on the server", "Этой игры на сервере больше нет"],
  movedOn: ["The table has moved on to a game without you", "За столом началась новая игра, без вас"],
  seatTaken: ["The table has made a new code for this seat", "Для этого места выдан новый код"],
  askForCode: [
    "Press “Phones” on the table screen, and scan a new code.",
    "Нажмите «Телефоны» на общем экране и отсканируйте новый код.",
  ],
  newGameBegun: ["A new game has begun.", "Началась новая игра."],
  pausedOnPhone: ["The game goes on when the table resumes it.", "Игру продолжат с общего экрана."],
  tableLeft: ["The table has left this game", "Общий экран вышел из этой игры"],
  tableLeftHelp: [
    "Keep this page open: you keep your seat if it comes back.",
    "Не закрывайте страницу: если игру продолжат, место останется за вами.",
  ],
  leaveSeat: ["Leave the game", "Выйти из игры"],
  leaveSeatSure: ["The others will play on without you.", "Остальные продолжат без вас."],
  youLeft: ["You are out of this game", "Вы вне игры"],
  comeBack: ["Come back", "Вернуться"],
  "peeked.ladon": ["Your card was opened on the table screen.", "Вашу карточку открыли на общем экране."],
  "peeked.smileys": ["Your hand was opened on the table’s computer.", "Ваши карты открыли на общем компьютере."],
  understood: ["Got it", "Понятно"],
});
