// @ts-check
// The words of the playground, in English and Russian.

import { translator } from "../common/i18n.js";

export const t = translator({
  title: ["Playground", "Песочница"],
  apiDocs: ["API", "API"],

  symbols: ["Symbols: {n}", "Символы: {n}"],
  startWith: ["Start with", "Начать с набора"],
  "set.shapes": ["Shapes", "Фигуры"],
  "set.swipes": ["Swipes", "Взмахи"],
  "set.deck": ["The whole deck", "Вся колода"],
  "set.none": ["Nothing", "Пусто"],
  undo: ["Bring back the symbols before", "Вернуть прежние символы"],
  remove: ["Remove {name}", "Убрать: {name}"],
  fromDeck: ["Pick from the deck", "Выбрать из колоды"],
  search: ["Search by name", "Поиск по имени"],
  directed: ["Direction and angle count", "Учитывать направление и угол"],
  tooMany: ["There can be {n} symbols at most.", "Символов может быть не больше {n}."],

  drawing: ["Drawing", "Рисунок"],
  "input.pad": ["Mouse or finger", "Мышью или пальцем"],
  "input.air": ["In the air", "В воздухе"],
  clear: ["Clear", "Стереть"],
  name: ["Its name", "Название"],
  addOwn: ["Add as a symbol", "Добавить как символ"],
  ownName: ["mine {n}", "мой {n}"],
  airStarting: ["Starting the camera…", "Включаем камеру…"],
  airReady: [
    "Point with one finger and draw. Open or lower the hand to finish.",
    "Рисуйте указательным пальцем. Чтобы закончить, раскройте или опустите руку.",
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
  "refused.unknown_symbol": [
    "The deck no longer has “{name}”. Remove it from the symbols.",
    "В колоде больше нет символа «{name}». Уберите его из списка.",
  ],

  request: ["The same request", "Тот же запрос"],
  copy: ["Copy", "Скопировать"],
  copied: ["Copied.", "Скопировано."],
  copyByHand: ["It is selected: press Ctrl+C to copy it.", "Текст выделен: нажмите Ctrl+C, чтобы скопировать."],
});
