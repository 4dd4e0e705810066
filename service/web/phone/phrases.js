// What only phones say, in English and Russian.

import { translator } from "../common/i18n.js";

export const t = translator({
  joining: ["Taking your seat…", "Занимаем ваше место…"],
  spentCode: ["This code no longer works", "Этот код больше не действует"],
  noSeat: ["This phone has no seat", "У этого телефона нет места за столом"],
  askForCode: [
    "Press “Phones” on the table screen, and scan a new code.",
    "Нажмите «Телефоны» на общем экране и отсканируйте новый код.",
  ],
  tableCamera: ["The table’s camera", "Камера стола"],
  youAreFirst: ["You begin. Keep this to yourself.", "Вы начинаете. Никому не показывайте."],
  pickAny: ["A “?”: tap any symbol", "Выпал «?»: выберите любой символ"],
  usePrinted: ["Use a printed card and a real die", "Взять свою карточку и кубик"],
  isLooking: ["{name} is looking at the card", "{name} смотрит карточку"],
  yourTurn: ["Your turn: draw on {receiver}’s palm", "Ваш ход: рисуйте, ладонь даёт {receiver}"],
  yourPalm: ["Hold out your palm, eyes shut", "Протяните ладонь, глаза закрыты"],
  eyesShut: ["Eyes shut", "Глаза закрыты"],
  trace: ["No camera? Draw it here as well", "Нет камеры? Повторите рисунок здесь"],
  clear: ["Clear", "Стереть"],
  send: ["Send", "Отправить"],
  isDeciding: ["{name} is deciding on a second attempt", "{name} решает, нужна ли вторая попытка"],
  youAnswered: ["Your answer: {n}", "Ваш ответ: {n}"],
  othersAnswer: ["The others are answering", "Остальные отвечают"],
  confirmAnswer: ["Answer", "Ответить"],
  waitingFor: ["Waiting for: {names}", "Ждём: {names}"],

  useCamera: ["Use this phone as the camera", "Сделать этот телефон камерой"],
  stopCamera: ["Turn the camera off", "Выключить камеру"],
  flipCamera: ["Other lens", "Другая камера"],
  ownCameraHelp: [
    "It watches when it is your turn to draw. Prop it up so that it sees the palm.",
    "Камера смотрит, когда рисуете вы. Поставьте телефон так, чтобы была видна ладонь.",
  ],
  sharedCameraHelp: [
    "Pass it round, and prop it up so that it sees the palm. Keep this page open.",
    "Передавайте телефон по кругу и ставьте так, чтобы была видна ладонь. Не закрывайте страницу.",
  ],
  wasHidden: [
    "This page was hidden for {n} s, and the camera saw nothing. If a drawing was missed, do not draw it again: move on at the table screen.",
    "Страница была скрыта {n} с, и камера ничего не видела. Если рисунок пропущен, не повторяйте его: нажмите «Дальше» на общем экране.",
  ],
  understood: ["Got it", "Понятно"],
  needsHttps: ["The camera needs HTTPS", "Камере нужен HTTPS"],
  goSecure: ["Open the HTTPS page", "Открыть страницу HTTPS"],
});
