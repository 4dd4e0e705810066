// @ts-check
// The words of a reveal from a recording, in English and Russian.

import { translator } from "../common/i18n.js";
import { explainRefusalsWith } from "../common/refusals.js";

export const t = translator({
  title: ["A reveal from a video", "Разбор раунда по видео"],
  entryHelp: ["Film a round with a phone, and drop the video here", "Снимите раунд на телефон и перетащите видео сюда"],
  demo: ["No video? See the demo’s round", "Нет видео? Посмотрите пример"],
  howToFilm: [
    "Film one round from above, close to each palm in turn. The drawer lifts their finger away when they have finished.",
    "Снимите один раунд сверху, поднося телефон к каждой ладони по очереди. Закончив рисунок, нужно убрать палец.",
  ],
  dropHere: ["Drop the video here", "Перетащите видео сюда"],
  choose: ["Choose a video", "Выбрать видео"],
  private: [
    "The video goes only to the computer that runs Ladon, and is deleted once it has been watched.",
    "Видео попадает только на компьютер, где запущен Ladon, и удаляется после просмотра.",
  ],
  fromPhone: ["Or scan this with the phone that has it", "Или отсканируйте код телефоном, на котором оно снято"],
  phoneCode: ["The code for sending a video", "Код для отправки видео"],
  sending: ["Sending the video", "Отправляем видео"],
  receiving: ["Receiving the video", "Получаем видео"],
  watching: ["Watching the video", "Смотрим видео"],
  stayHere: ["Keep this page open.", "Не закрывайте эту страницу."],
  sent: ["Sent. The reveal will be on the computer.", "Отправлено. Разбор появится на компьютере."],
  another: ["Another video", "Другое видео"],
  notAVideo: ["That file is not a video, or it is damaged.", "Этот файл — не видео, или он повреждён."],
  nothingFound: ["No drawing was found in this video", "В этом видео не нашлось ни одного рисунка"],
  allLeftOut: ["Every drawing is left out.", "Все рисунки убраны."],
  found: [
    { one: "{n} drawing was found", other: "{n} drawings were found" },
    { one: "Найден {n} рисунок", few: "Найдено {n} рисунка", many: "Найдено {n} рисунков" },
  ],
  drawing: ["Drawing {n}", "Рисунок {n}"],
  name: ["Name", "Имя"],
  whoDrew: ["Who made drawing {n}?", "Чей рисунок {n}?"],
  player: ["Player {n}", "Игрок {n}"],
  leaveOut: ["Not a drawing", "Это не рисунок"],
  howMany: ["How many played?", "Сколько было игроков?"],
  addCard: ["Give the card and the die, for a verdict", "Указать карточку и кубик для вердикта"],
  otherCard: ["Another card or die", "Другая карточка или кубик"],
  noCard: ["Without a card", "Без карточки"],
  tapDrawn: ["Tap the symbol that the first player had to draw.", "Нажмите символ, который выпал первому игроку."],
  saveAnimation: ["Save an animation", "Сохранить анимацию"],

  "refused.no_recording": [
    "This recording is gone. Start again on the computer.",
    "Этой записи больше нет. Начните заново на компьютере.",
  ],
  "refused.has_video": ["A video has already been sent with this code.", "По этому коду уже отправлено видео."],
  "refused.not_watched": ["The video has not been watched yet.", "Видео ещё не просмотрено."],
});

explainRefusalsWith(t);
