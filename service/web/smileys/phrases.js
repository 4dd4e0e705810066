// The words of «Смайлики», in English and Russian. Russian lines use the present tense, which has no gender.

import { translator } from "../common/i18n.js";

/** A line with "{n} cards" in it, the Russian in the accusative. */
function withCards(english, russian) {
  const forms = (line, words) =>
    Object.fromEntries(Object.entries(words).map(([form, word]) => [form, line.replace("{cards}", `{n} ${word}`)]));
  return [
    forms(english, { one: "card", other: "cards" }),
    forms(russian, { one: "карту", few: "карты", many: "карт" }),
  ];
}

export const t = translator({
  "refused.needs": ["That card does not go: it needs {need}.", "Эта карта не подходит: нужен {need}."],
  "refused.answer_plus2": [
    "Answer with a +2 or a Stop, or draw {penalty}.",
    "Ответьте картой +2 или «Стоп», либо возьмите {penalty}.",
  ],
  "refused.nothing_to_stop": ["A Stop goes only on a +2 or a Joker.", "«Стоп» кладут только на +2 или на Джокера."],
  "refused.not_in_hand": ["That card is not in your hand.", "У вас нет этой карты."],
  "refused.must_play": ["You have a card that goes, so you must play.", "У вас есть подходящая карта, надо ходить."],
  "refused.slap_first": ["The slap has to end first.", "Сначала все должны хлопнуть."],
  "refused.no_slap": ["That slap is over.", "Хлопать уже не нужно."],
  "refused.already_slapped": ["You have already slapped.", "Вы уже хлопнули."],
  "refused.not_last_card": ["Call when you hold exactly one card.", "Объявляйте, когда останется ровно одна карта."],
  "refused.already_called": ["You have already called.", "Вы уже объявили."],
  "refused.catch_self": ["You cannot catch yourself.", "Себя поймать нельзя."],
  "refused.catch_too_early": ["They hold more than one card.", "У этого игрока больше одной карты."],
  "refused.catch_too_late": ["Too late: they have called.", "Поздно: последняя карта уже объявлена."],

  title: ["Smileys", "Смайлики"],
  tagline: [
    "Be the first to play all your cards, and never the last to slap.",
    "Сбросьте карты раньше всех и не хлопайте последним.",
  ],

  red: ["red", "красный"],
  green: ["green", "зелёный"],
  blue: ["blue", "синий"],
  yellow: ["yellow", "жёлтый"],
  reverse: ["Reverse", "Разворот"],
  joker: ["Joker", "Джокер"],
  stop: ["Stop", "Стоп"],
  funny: ["Funny", "Смешной"],
  number: ["number {number}", "номер {number}"],
  or: ["or", "или"],

  players: ["Players, clockwise, youngest first", "Игроки по часовой стрелке, начиная с младшего"],
  slappers: ["Players, clockwise", "Игроки по часовой стрелке"],
  player: ["Player {n}", "Игрок {n}"],
  botName: ["Bot {n}", "Бот {n}"],
  bot: ["bot", "бот"],
  botTookOver: ["a bot plays", "играет бот"],
  addPlayer: ["Add a player", "Добавить игрока"],
  addBot: ["Add a bot", "Добавить бота"],
  remove: ["Remove {name}", "Убрать: {name}"],
  needAPerson: ["Add at least one player who is not a bot.", "Добавьте хотя бы одного игрока, кроме ботов."],
  stack: ["+2s add up", "Карты +2 складываются"],
  stackHelp: ["Two in a row cost four cards.", "За две подряд берут четыре карты."],
  deal: ["Deal", "Раздать"],
  slapOnlyLink: [
    "Playing with the printed deck? Let the camera call the slaps",
    "Играете настоящей колодой? Камера рассудит хлопки",
  ],
  takeSeats: ["Take your seats", "Занимайте места"],
  playHere: ["Or open a hand on this computer:", "Или откройте карты на этом компьютере:"],
  openHand: ["Open your cards:", "Открыть свои карты:"],
  toTheTable: ["To the table", "За стол"],

  cardCount: [
    { one: "{n} card", other: "{n} cards" },
    { one: "{n} карта", few: "{n} карты", many: "{n} карт" },
  ],
  stock: ["Stock: {n}", "Колода: {n}"],
  pile: ["Pile: {n}", "Сброс: {n}"],
  needs: ["Needs", "Нужен"],
  owed: withCards("+2 or Stop, or draw {cards}", "+2, «Стоп» или взять {cards}"),
  clockwise: ["Clockwise", "По часовой стрелке"],
  anticlockwise: ["Anticlockwise", "Против часовой стрелки"],
  turnOf: ["{name} to play", "Ходит {name}"],
  yourTurn: ["Your turn", "Ваш ход"],
  yourHand: ["Your cards", "Ваши карты"],
  goes: ["goes", "подходит"],
  draw: withCards("Draw {cards}", "Взять {cards}"),
  last: ["Last Smiley!", "Последний Смайлик!"],
  catch: ["Catch {name}!", "Поймать: {name}!"],
  pickColour: ["Name the colour to follow", "Назовите цвет"],
  wins: ["{name} wins!", "Побеждает {name}!"],
  ended: ["The game has been ended", "Игра закончена досрочно"],
  youWin: ["You win!", "Вы победили!"],

  "event.deal": ["The cards are dealt.", "Карты розданы."],
  "event.play": ["{name} plays {card}.", "{name} кладёт: {card}."],
  "event.draw": withCards("{name} draws {cards}.", "{name} берёт {cards}."),
  "event.slap": ["{name} slaps.", "{name} хлопает."],
  "event.slowest": withCards("{name} is the slowest, and draws {cards}.", "{name} хлопает позже всех и берёт {cards}."),
  "event.last": ["{name}: “Last Smiley!”", "{name}: «Последний Смайлик!»"],
  "event.catch": withCards("{name} is caught by {by}, and draws {cards}.", "{by} ловит: {name} берёт {cards}."),
  lastStop: [
    "{name} plays a Stop as the last card. That does not win: they draw one.",
    "{name} кладёт «Стоп» последней картой. Так не выиграть: надо взять ещё одну.",
  ],

  slap: ["Slap!", "Хлоп!"],
  slapped: ["Slapped", "Есть"],
  slapPhones: ["Slap your phones!", "Хлопайте по телефонам!"],
  slapPile: ["Hands on the pile!", "Руки на стопку!"],
  whoWasLast: ["Or say who was last:", "Или укажите, кто последний:"],
  cameraOn: ["Call slaps by camera", "Судить хлопки камерой"],
  cameraOff: ["Turn the camera off", "Выключить камеру"],
  aimCamera: ["Aim the camera", "Навести камеру"],
  cameraHelp: [
    "Point the camera down at the pile, with a forearm's length of table all round it. Drag each name to where that arm comes from, or move it with the arrow keys.",
    "Направьте камеру на стопку сверху, чтобы вокруг неё был виден стол на длину предплечья. Перетащите каждое имя туда, откуда тянется рука, или сдвиньте его стрелками.",
  ],
  watching: [
    "Watching the pile. Slap when a Funny is played.",
    "Камера следит за стопкой. Выпал «Смешной» — хлопайте.",
  ],
  oneHand: ["Only one hand came to the pile.", "У стопки была только одна рука."],
  lastSlap: ["Show the slap before", "Показать прошлый хлопок"],
  photoFinish: ["Photo finish", "Фотофиниш"],
  slowest: ["{name} is last", "Позже всех: {name}"],
  tooClose: ["Too close to call. You decide.", "Слишком близко, камере не рассудить. Решайте сами."],
  missingHands: ["No hand seen from: {names}. You decide.", "Не видно руки: {names}. Решайте сами."],
  behind: ["+{ms} ms", "+{ms} мс"],
  moment: ["Moment of the slap", "Момент хлопка"],
  again: ["Replay", "Повторить"],
  slapOnly: ["Who slapped last?", "Кто хлопнул последним?"],
  slapOnlyHelp: [
    "For a table with the printed deck: the camera watches the pile and calls every slap.",
    "Для игры настоящей колодой: камера следит за стопкой и судит каждый хлопок.",
  ],
  startWatching: ["Start watching", "Включить камеру"],
  changePlayers: ["Change players", "Изменить состав"],
});
