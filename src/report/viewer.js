(() => {
  const games = JSON.parse(document.getElementById("games").textContent);
  const part = (name) => document.getElementById(`viewer-${name}`);
  const [picker, board, slider] = ["game", "board", "ply"].map(part);

  function shape(tag, attributes, text = "") {
    const element = document.createElementNS(board.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    board.append(element);
  }

  function drawSquare(letter, number, [column, row], ply) {
    const [x, y] = [40 * column, 40 * row];
    shape("rect", { x, y, width: 40, height: 40, class: ply.path.includes(number) ? "square visited" : "square" });
    if (letter !== ".") {
      const side = letter.toLowerCase() === "w" ? "white" : "black";
      shape("circle", { cx: x + 21, cy: y + 22, r: 14, class: `piece ${side}` });
      if (letter === letter.toUpperCase()) shape("text", { x: x + 21, y: y + 27.5, class: `crown ${side}` }, "K");
    } else if (ply.taken.includes(number)) {
      shape("text", { x: x + 21, y: y + 29, class: "taken" }, "×");
    }
    shape("text", { x: x + 1.5, y: y + 8.5, class: "number" }, number);
  }

  function show(wanted) {
    const game = games[picker.selectedIndex];
    const at = Math.max(0, Math.min(game.plies.length, wanted));
    const ply = game.plies[at - 1] ?? { board: game.start, path: [], taken: [] };
    slider.max = game.plies.length;
    slider.value = at;
    board.setAttribute("viewBox", `0 0 ${40 * game.size[0]} ${40 * game.size[1]}`);
    board.replaceChildren();
    for (const [index, cell] of game.cells.entries()) drawSquare(ply.board[index], index + 1, cell, ply);
    part("players").textContent = game.players;
    const place = at ? `Ply ${at} of ${game.plies.length}: ${ply.move}.` : `The start, with ${game.plies.length} plies to come.`;
    part("status").textContent = at === game.plies.length ? `${place} ${game.result}` : place;
  }

  const step = (plies) => show(Number(slider.value) + plies);
  for (const game of games) picker.add(new Option(game.title));
  picker.onchange = part("start").onclick = () => show(0);
  part("back").onclick = () => step(-1);
  part("next").onclick = () => step(1);
  part("end").onclick = () => show(Infinity);
  slider.oninput = () => step(0);
  part("next").parentNode.onkeydown = (event) => step({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0);
  document.getElementById("viewer").hidden = false;
  show(0);
})();
