// @ts-check
// How to play both games, in English and Russian. docs/rules.md has the same rules with every ruling.

import { translator } from "../common/i18n.js";

export const t = translator({
  howToPlay: ["How to play", "Как играть"],
  rules: ["Rules", "Правила"],
  allRules: ["All the rules", "Все правила"],
  hide: ["Hide", "Скрыть"],

  "ladon.title": ["How to play Palm Reader", "Как играть во «Всё на ладони»"],
  "ladon.step.camera": ["Set the camera.", "Поставьте камеру."],
  "ladon.step.camera.how": [
    "Hold the palm half a metre from it, and facing it. Draw from the side.",
    "Ладонь держите в полуметре и поверните к ней. Рисуйте сбоку.",
  ],
  "ladon.step.look": ["One player looks.", "Смотрит один."],
  "ladon.step.look.how": [
    "The die picks a symbol on the card. The others shut their eyes.",
    "Кубик выбирает символ на карточке. Остальные закрывают глаза.",
  ],
  "ladon.step.draw": ["Pass it on.", "Передайте дальше."],
  "ladon.step.draw.how": [
    "Draw it on the next palm. Each player passes on what they felt.",
    "Нарисуйте его на ладони соседа. Каждый передаёт то, что почувствовал.",
  ],
  "ladon.step.leave": ["Take the finger away.", "Уберите палец."],
  "ladon.step.leave.how": [
    "A drawing ends when the finger leaves. The referee calls who is next.",
    "На этом рисунок закончен, и судья вызывает следующего.",
  ],
  "ladon.step.answer": ["Show its number.", "Покажите номер."],
  "ladon.step.answer.how": [
    "All see the card, and answer with their fingers. Right answers earn stars.",
    "Все видят карточку и отвечают пальцами. За верные ответы дают звёзды.",
  ],

  "ladon.rule.team": ["One team", "Одна команда"],
  "ladon.rule.team.how": [
    "From 2 to 10 people sit in a ring, and collect stars together for up to ten rounds. Each round begins one seat further clockwise.",
    "От 2 до 10 человек садятся в круг и вместе собирают звёзды, до десяти раундов. Каждый раунд начинает следующий по часовой стрелке.",
  ],
  "ladon.rule.secret": ["The secret", "Секрет"],
  "ladon.rule.secret.how": [
    "Only the first player sees the five symbols and the die. On a “?” they choose a symbol themselves.",
    "Пять символов и кубик видит только первый игрок. Если выпал «?», он выбирает символ сам.",
  ],
  "ladon.rule.chain": ["The chain", "Цепочка"],
  "ladon.rule.chain.how": [
    "Draw with your index finger on the palm to your left. Open your eyes only for your own drawing. The last player draws on the first.",
    "Рисуйте указательным пальцем на ладони соседа слева. Глаза открывайте, только когда рисуете сами. Последний рисует на ладони первого.",
  ],
  "ladon.rule.again": ["A second attempt", "Вторая попытка"],
  "ladon.rule.again.how": [
    "If something else came back, the first player may send the same symbol round once more. That costs a star, and the last player does not draw.",
    "Если вернулось что-то другое, первый игрок может один раз пустить тот же символ заново. Это стоит звезду, и последний игрок уже не рисует.",
  ],
  "ladon.rule.stars": ["Stars", "Звёзды"],
  "ladon.rule.stars.how": [
    "On “3, 2, 1” everyone but the first player shows a number. Going clockwise, each right answer earns a star, until the first wrong one. At set-up you can choose to score the drawings instead.",
    "На счёт «3, 2, 1» все, кроме первого игрока, показывают номер. По часовой стрелке каждый верный ответ приносит звезду, до первой ошибки. Перед игрой можно выбрать, чтобы ответом считался сам рисунок.",
  ],
  "ladon.rule.fouls": ["Not allowed", "Нельзя"],
  "ladon.rule.fouls.how": [
    "Do not talk, peep, draw a code such as the symbol’s number, or start a drawing again.",
    "Разговаривать, подглядывать, рисовать шифр (например, номер символа) и начинать рисунок заново.",
  ],
  "ladon.rule.referee": ["The referee", "Судья"],
  "ladon.rule.referee.how": [
    "It calls the turns aloud, and replays every drawing at the end of the round. You have the last word, and can correct it. With no camera, press the big button after each drawing.",
    "Он вслух объявляет ходы, а в конце раунда показывает все рисунки. Последнее слово за вами: судью можно поправить. Без камеры нажимайте большую кнопку после каждого рисунка.",
  ],

  "smileys.title": ["How to play Smileys", "Как играть в «Смайлики»"],
  "smileys.step.match": ["Get rid of your cards.", "Сбрасывайте карты."],
  "smileys.step.match.how": [
    "In your turn, tap one with the pile’s colour or number.",
    "В свой ход нажмите на карту того же цвета или номера, что в сбросе.",
  ],
  "smileys.step.take": ["Nothing fits?", "Нечем ходить?"],
  "smileys.step.take.how": ["Take one card, and the turn passes.", "Возьмите одну карту, и ход перейдёт дальше."],
  "smileys.step.specials": ["Spring a surprise.", "Мешайте соседям."],
  "smileys.step.specials.how": [
    "Hand out two cards, turn play round, name a colour, or cancel a card.",
    "Заставьте взять две карты, разверните игру, назовите цвет или отмените карту.",
  ],
  "smileys.step.slap": ["On a Funny, be quick.", "«Смешной»? Хлопайте!"],
  "smileys.step.slap.how": [
    "All slap their phones, or the pile if a camera watches. The last takes two.",
    "По телефону, а если следит камера, то по стопке. Последний берёт две карты.",
  ],
  "smileys.step.last": ["One card left?", "Осталась одна?"],
  "smileys.step.last.how": [
    "Press “Last Smiley!” before someone catches you. An empty hand wins.",
    "Жмите «Последний Смайлик!», пока не поймали. Кто сбросил всё, тот победил.",
  ],

  "smileys.rule.aim": ["The aim", "Цель"],
  "smileys.rule.aim.how": [
    "From 2 to 8 play, with six cards each, and the first to play them all wins. Your cards are on your phone, or in another tab of the table’s computer. Bots can fill seats.",
    "Играют от 2 до 8 человек, у каждого по шесть карт. Побеждает тот, кто первым сбросит все. Ваши карты — в телефоне или в другой вкладке общего компьютера. Свободные места могут занять боты.",
  ],
  "smileys.rule.turn": ["A turn", "Ход"],
  "smileys.rule.turn.how": [
    "The youngest starts, and play goes clockwise. If you can play, you must. A card that you have just taken waits for your next turn.",
    "Начинает младший, дальше по часовой стрелке. Если есть чем ходить, ходить обязательно. Только что взятая карта ждёт следующего хода.",
  ],
  "smileys.rule.plus2": ["+2", "+2"],
  "smileys.rule.plus2.how": [
    "It goes on either of its colours, or on another +2. The next player takes two cards and loses the turn, or answers with a +2 or a Stop.",
    "Кладётся на любой из двух своих цветов или на другую +2. Следующий берёт две карты и пропускает ход либо отвечает своей +2 или «Стопом».",
  ],
  "smileys.rule.reverse": ["Reverse", "Разворот"],
  "smileys.rule.reverse.how": [
    "It goes on anything but a +2, and play changes direction. The next card must match the one under it.",
    "Кладётся на всё, кроме +2, и меняет направление игры. Следующая карта должна подходить к той, что под ним.",
  ],
  "smileys.rule.joker": ["Joker", "Джокер"],
  "smileys.rule.joker.how": [
    "It goes on anything but a +2. You name the colour to follow.",
    "Кладётся на всё, кроме +2. Вы называете цвет для следующего хода.",
  ],
  "smileys.rule.stop": ["Stop", "Стоп"],
  "smileys.rule.stop.how": [
    "It goes on a +2 or a Joker, and cancels it. As your last card it does not win: you take one more.",
    "Кладётся на +2 или на Джокера и отменяет их. Последней картой им не выиграть: придётся взять ещё одну.",
  ],
  "smileys.rule.funny": ["Funny", "Смешной"],
  "smileys.rule.funny.how": [
    "It goes on anything but a +2. Everyone slaps, its player too, and the slowest takes two cards.",
    "Кладётся на всё, кроме +2. Хлопают все, и тот, кто его положил, тоже. Самый медленный берёт две карты.",
  ],
  "smileys.rule.last": ["The last card", "Последняя карта"],
  "smileys.rule.last.how": [
    "With one card left, call “Last Smiley!”. Until you do, anyone can catch you, and you take four cards.",
    "С одной картой на руках объявите: «Последний Смайлик!» Пока вы молчите, вас может поймать любой, и вы возьмёте четыре карты.",
  ],
});
