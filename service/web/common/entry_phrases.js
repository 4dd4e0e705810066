// @ts-check
// Signing in, in English and Russian.

import { translator } from "./i18n.js";

export const t = translator({
  ownerOnly: [
    "This page shows what people recorded, so only a browser that is signed in may open it.",
    "На этой странице записи людей, поэтому открыть её можно только после входа.",
  ],
  notSignedIn: [
    "This browser is not signed in. Sign in for practice, earlier games and labelling",
    "Вход не выполнен. Войдите, чтобы открыть тренировку, прошлые игры и разметку",
  ],
  signInHelp: [
    "To sign in, open the link that “ladon serve” printed when it started.",
    "Чтобы войти, откройте ссылку, которую напечатала при запуске команда «ladon serve».",
  ],
  ownerKeyHelp: [
    "“ladon keys create NAME --owner”, run on Ladon's computer, makes one.",
    "Ключ выдаёт команда «ladon keys create ИМЯ --owner» на компьютере, где запущен Ladon.",
  ],
  signIn: ["Sign in", "Войти"],
});
