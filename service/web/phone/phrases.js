// What only phones say, in English and Russian.

import { translator } from "../common/i18n.js";

export const t = translator({
  joining: ["Taking your seat…", "Занимаем ваше место…"],
  spentCode: ["This code no longer works", "Этот код больше не действует"],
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
  holdToSee: ["Hold to see your symbol again", "Нажмите и держите, чтобы увидеть свой символ"],
  sittingOut: ["You are sitting this round out", "Вы пропускаете этот раунд"],
  staySeated: [
    "Keep this page open, and you are seated for the next game.",
    "Не закрывайте страницу: место останется за вами и в следующей игре.",
  ],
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
  ifMissed: [
    "If a drawing was missed, do not draw it again: move on at the table screen.",
    "Если рисунок пропущен, не повторяйте его: нажмите «Дальше» на общем экране.",
  ],
  needsHttps: ["The camera needs HTTPS", "Камере нужен HTTPS"],
  goSecure: ["Open the HTTPS page", "Открыть страницу HTTPS"],
});
