// @ts-check
// Refusals that any page can meet, in English and Russian: by code, then by kind, then by status.

import { translator } from "./i18n.js";

export const t = translator({
  "refused.unreachable": [
    "The referee does not answer. Check that Ladon is running and that this device is on the same Wi-Fi.",
    "Судья не отвечает. Проверьте, что Ladon запущен, а это устройство в той же сети Wi-Fi.",
  ],
  "refused.stale": ["The game has moved on.", "Игра уже ушла вперёд."],
  "refused.game_over": ["The game is over.", "Игра окончена."],
  "refused.wrong_phase": ["That cannot be done now.", "Сейчас это сделать нельзя."],
  "refused.host_only": ["That is done on the table screen.", "Это делается на общем экране."],
  "refused.not_your_turn": ["It is not your turn.", "Сейчас не ваш ход."],
  "refused.first_only": ["Only the first player may do that.", "Это может сделать только первый игрок."],
  "refused.players_only": ["Only a player may do that.", "Это может сделать только игрок."],
  "refused.not_asked": ["No answer is asked of that player.", "От этого игрока ответ не нужен."],
  "refused.already_answered": ["That answer is already in.", "Ответ уже принят."],
  "refused.nothing_to_undo": ["There is nothing to undo.", "Отменять нечего."],
  "refused.pick_symbol": ["The die shows “?”, so pick a symbol.", "Выпал «?»: выберите символ."],
  "refused.die_decides": ["The die has chosen the symbol.", "Символ уже выбрал кубик."],
  "refused.no_link": ["That player did not draw.", "У этого игрока нет рисунка."],
  "refused.not_revealed": ["The round is not revealed yet.", "Раунд ещё не открыт."],
  "refused.no_round": ["Round {round} has not been played.", "Раунд {round} ещё не сыгран."],
  "refused.no_cards": ["There are no cards left in this set.", "В этом наборе не осталось карточек."],
  "refused.too_few_cards": [
    "“{level}” has too few cards for so many rounds: {cards}.",
    "В наборе «{level}» мало карточек для стольких раундов: {cards}.",
  ],
  "refused.too_many_points": [
    "That drawing is too long. Clear it, and draw the symbol once.",
    "Рисунок слишком длинный. Сотрите его и нарисуйте символ один раз.",
  ],

  "refused.paused": ["The game is paused.", "Игра на паузе."],
  "refused.already_paused": ["The game is paused.", "Игра на паузе."],
  "refused.not_paused": ["The game is not paused.", "Игра уже идёт."],
  "refused.seat_left": ["That player has left the game.", "Этот игрок вне игры."],
  "refused.seat_present": ["That player is in the game.", "Этот игрок уже в игре."],
  "refused.sitting_out": ["That player is sitting this round out.", "Этот игрок пропускает раунд."],
  "refused.not_their_turn": ["It is not that player’s turn.", "Сейчас ходит другой игрок."],
  "refused.too_few_players": ["That would leave too few players.", "Тогда останется слишком мало игроков."],
  "refused.name_taken": ["Another player is called “{name}”.", "Имя «{name}» уже занято другим игроком."],
  "refused.moved_on": ["The table has moved on to another game.", "За столом уже началась другая игра."],
  "refused.no_game": ["That game is no longer on the server.", "Этой игры на сервере больше нет."],
  "refused.no_seat": ["There is no such seat.", "Такого места нет."],
  "refused.unknown_token": ["This device has no seat in that game.", "У этого устройства нет места в этой игре."],
  "refused.seat_taken": ["The table has made a new code for this seat.", "Для этого места выдан новый код."],
  "refused.player_count": ["This game is for {least} to {most} players.", "В этой игре от {least} до {most} игроков."],
  "refused.code_spent": ["This code no longer works.", "Этот код больше не действует."],
  "refused.needs_lan": [
    "To seat phones, start Ladon with “ladon serve --lan”.",
    "Чтобы подключить телефоны, запустите Ladon командой «ladon serve --lan».",
  ],
  "refused.no_network": [
    "This computer is on no network. Connect it to the same Wi-Fi as the phones.",
    "Этот компьютер не подключён к сети. Подключите его к той же сети Wi-Fi, что и телефоны.",
  ],
  "refused.needs_https": [
    "A phone’s camera needs HTTPS, which “ladon serve --lan” offers.",
    "Камере телефона нужен HTTPS. Его включает команда «ladon serve --lan».",
  ],
  "refused.too_many_cameras": [
    "This game has too many cameras. Turn one off.",
    "К этой игре подключено слишком много камер. Выключите одну.",
  ],

  "refused.no_such_card": ["There is no card called “{id}”.", "Карточки «{id}» нет."],
  "refused.blank_search": ["Type the name that is printed on the card.", "Введите название, напечатанное на карточке."],
  "refused.no_such_level": ["There are no cards called “{level}” any more.", "Набора карточек «{level}» больше нет."],
  "refused.card_name_used": ["Another card is kept as “{id}”.", "Под именем «{id}» уже сохранена другая карточка."],
  "refused.card_name_in_deck": [
    "“{id}” is a card of a deck. Choose another name.",
    "«{id}» — карточка из колоды. Выберите другое название.",
  ],
  "refused.bad_card_name": [
    "A card’s name has 1 to {longest} characters, no slash, and no dot at the start.",
    "В названии карточки должно быть от 1 до {longest} знаков, без косой черты и без точки в начале.",
  ],
  "refused.card_not_yours": [
    "“{id}” can be changed only on the computer that runs Ladon.",
    "Карточку «{id}» можно изменить только на компьютере, где запущен Ladon.",
  ],
  "refused.level_not_yours": [
    "Cards can be added to “{level}” only on the computer that runs Ladon.",
    "Добавлять карточки в набор «{level}» можно только на компьютере, где запущен Ladon.",
  ],
  "refused.too_many_cards": [
    "The limit of {most} saved cards is reached. Remove one first.",
    "Сохранённых карточек уже {most}, больше нельзя. Сначала удалите одну.",
  ],
  "refused.card_too_large": ["This card is too detailed to keep.", "Эта карточка слишком сложная, её не сохранить."],
  "refused.photo_no_card": [
    "Five symbols could not be found. Lay the card flat, in good light, filling the picture.",
    "Не удалось найти пять символов. Положите карточку ровно, при хорошем свете, во весь кадр.",
  ],
  "refused.photo_symbol_count": [
    "Five symbols could not be found: the photo shows {seen}. Lay the card flat, in good light, filling the picture.",
    "Не удалось найти пять символов: на фото их {seen}. Положите карточку ровно, при хорошем свете, во весь кадр.",
  ],
  "refused.photo_many_cards": [
    "The photo shows several cards. Photograph one, filling the picture.",
    "На фото несколько карточек. Сфотографируйте одну, во весь кадр.",
  ],
  "refused.picture_unreadable": ["That file is not a picture.", "Этот файл — не изображение."],
  "refused.picture_too_large": ["That picture is too large.", "Это изображение слишком большое."],

  "refused.disk_full": [
    "The disk of the computer that runs Ladon is full, so this was not stored.",
    "На диске компьютера, где запущен Ladon, нет места, поэтому это не сохранилось.",
  ],
  "kind.storage": [
    "Ladon cannot reach its storage, so this was not stored. Its log has the cause.",
    "Хранилище Ladon недоступно, поэтому это не сохранилось. Причина записана в журнале.",
  ],
  "kind.installation": [
    "Ladon is not fully installed. Run “ladon doctor” on its computer.",
    "Ladon установлен не полностью. Выполните на его компьютере команду «ladon doctor».",
  ],
  "kind.unknown-host": [
    "Ladon does not answer to this name. Open it by the address that it printed.",
    "Ladon не отвечает на это имя. Откройте его по адресу, который он показал при запуске.",
  ],
  "refused.storage_damaged": [
    "Ladon's database is damaged. Restore a backup with “ladon restore”.",
    "База данных Ladon повреждена. Восстановите резервную копию командой «ladon restore».",
  ],
  "refused.card_damaged": [
    "The file of “{name}” is damaged. Mend or remove it, or choose another name.",
    "Файл «{name}» повреждён. Исправьте или удалите его либо выберите другое название.",
  ],
  "refused.owner_only": [
    "This browser is not signed in. Open the link that “ladon serve” printed when it started.",
    "Вход не выполнен. Откройте ссылку, которую напечатала при запуске команда «ladon serve».",
  ],
  "status.401": ["This device has no right to do that.", "У этого устройства нет на это прав."],
  "status.403": ["That is not allowed from this device.", "С этого устройства так сделать нельзя."],
  "status.404": ["That is not there any more.", "Этого больше нет."],
  "status.408": ["The connection is too slow. Try again.", "Связь слишком медленная. Попробуйте снова."],
  "status.409": ["That cannot be done now.", "Сейчас это сделать нельзя."],
  "status.413": ["That is too large.", "Слишком большой размер."],
  "status.415": ["Ladon cannot read a file of that kind.", "Ladon не умеет читать такие файлы."],
  "status.422": ["Ladon could not make sense of that.", "Ladon не смог разобрать эти данные."],
  "status.429": ["Too many requests. Wait a moment.", "Слишком много запросов. Подождите немного."],
  "status.503": ["The referee is busy. Try again in a moment.", "Судья занят. Попробуйте чуть позже."],
  failed: [
    "Something went wrong in Ladon. Its log has the cause.",
    "В Ladon что-то пошло не так. Причина записана в его журнале.",
  ],
});
