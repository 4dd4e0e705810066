// @ts-check
// The words of the playground, in English and Russian.

import { translator } from "../common/i18n.js";

export const t = translator({
  title: ["Playground", "Песочница"],
  purpose: [
    "Try gestures as your app's controls: choose or draw some symbols, see how a drawing is read, and take the request or the set with you.",
    "Попробуйте управлять своим приложением жестами: выберите или нарисуйте символы, посмотрите, как читается рисунок, и заберите запрос или весь набор.",
  ],
  slides: ["An example: slides turned by hand.", "Пример: слайды, которые листают рукой."],
  apiDocs: ["API", "API"],

  symbols: ["Symbols: {n}", "Символы: {n}"],
  startWith: ["Start with", "Начать с набора"],
  "set.shapes": ["Shapes", "Фигуры"],
  "set.swipes": ["Swipes", "Взмахи"],
  "set.digits": ["Digits", "Цифры"],
  "set.deck": ["The whole deck", "Вся колода"],
  "set.none": ["Only mine", "Только мои"],
  undo: ["Bring back the symbols before", "Вернуть прежние символы"],
  remove: ["Remove {name}", "Убрать: {name}"],
  fromDeck: ["Pick from the deck", "Выбрать из колоды"],
  search: ["Search by name", "Поиск по имени"],
  directed: ["Direction and angle count for all", "Учитывать направление и угол у всех"],
  save: ["Save as a file", "Сохранить в файл"],
  saveHint: ["To judge the saved set, run", "Чтобы проверить сохранённый набор, запустите"],
  tooMany: ["There can be {n} symbols at most.", "Символов может быть не больше {n}."],

  drawing: ["Drawing", "Рисунок"],
  "input.pad": ["Mouse or finger", "Мышью или пальцем"],
  "input.point": ["In the air", "В воздухе"],
  "input.pinch": ["By a pinch", "Щепотью"],
  clear: ["Clear", "Стереть"],
  name: ["Its name", "Название"],
  addOwn: ["Add as a symbol", "Добавить как символ"],
  ownDirected: ["The new symbol's direction counts", "У нового символа важно направление"],
  ownReject: ["It is a drawing to ignore", "Такой рисунок надо пропускать"],
  ownName: ["mine {n}", "мой {n}"],
  airStarting: ["Starting the camera…", "Включаем камеру…"],
  "airReady.point": [
    "Point with one finger, hold still, and draw. Hold still again to finish.",
    "Вытяните указательный палец, замрите и рисуйте. Чтобы закончить, замрите снова.",
  ],
  "airReady.pinch": [
    "Draw while your thumb and index finger touch.",
    "Рисуйте, сомкнув большой и указательный пальцы.",
  ],
  airDrawing: ["Drawing…", "Рисуем…"],
  airAway: ["The connection is lost. Coming back…", "Связь пропала. Подключаемся снова…"],
  tryAgain: ["Try again", "Попробовать снова"],

  ranking: ["Ranking", "Результат"],
  needSymbols: ["Choose two symbols or more.", "Выберите хотя бы два символа."],
  needDrawing: ["Draw one of the symbols.", "Нарисуйте один из символов."],
  sure: ["Sure: {name}", "Точно: {name}"],
  "reason.no_match": ["Not sure: it is like none of the symbols.", "Неясно: не похоже ни на один символ."],
  "reason.ambiguous": ["Not sure: it is like more than one symbol.", "Неясно: похоже сразу на несколько символов."],
  "reason.too_small": ["Not sure: it is only a dot.", "Неясно: это просто точка."],
  "reason.slow_swipe": ["Not sure: a swipe must be quicker.", "Неясно: взмах должен быть быстрее."],
  "reason.too_dark": ["Not sure: it is too dark.", "Неясно: слишком темно."],
  "reason.too_far": ["Not sure: the hand is too far away.", "Неясно: рука слишком далеко."],
  "refused.unknown_symbol": [
    "The deck no longer has “{name}”. Remove it from the symbols.",
    "В колоде больше нет символа «{name}». Уберите его из списка.",
  ],

  request: ["The same request", "Тот же запрос"],
  copy: ["Copy", "Скопировать"],
  copied: ["Copied.", "Скопировано."],
  copyByHand: ["It is selected: press Ctrl+C to copy it.", "Текст выделен: нажмите Ctrl+C, чтобы скопировать."],
});
