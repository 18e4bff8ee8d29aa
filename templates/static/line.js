// Records a question in the page. Where the microphone cannot be had, the file chooser stays.
const form = document.getElementById("voice");
const button = document.getElementById("microphone");
const chooser = document.getElementById("chooser");
let recorder;

function offerMicrophone(offered) {
  button.hidden = !offered;
  chooser.hidden = offered;
}

function send(chunks) {
  const files = new DataTransfer();
  files.items.add(new File(chunks, "recording", { type: recorder.mimeType }));
  form.elements.recording.files = files.files;
  button.textContent = button.dataset.wait;
  button.disabled = true;
  form.submit();
}

function stop() {
  if (recorder.state === "recording") recorder.stop();
}

function record(stream) {
  const chunks = [];
  recorder = new MediaRecorder(stream);
  recorder.ondataavailable = (event) => chunks.push(event.data);
  recorder.onstop = () => {
    stream.getTracks().forEach((track) => track.stop());
    send(chunks);
  };
  recorder.start();
  button.textContent = button.dataset.stop;
  // A second short of the limit, past which the recording would be refused.
  setTimeout(stop, (form.dataset.seconds - 1) * 1000);
}

offerMicrophone(Boolean(navigator.mediaDevices && window.MediaRecorder));
button.addEventListener("click", () => {
  if (recorder) stop();
  else navigator.mediaDevices.getUserMedia({ audio: true }).then(record, () => offerMicrophone(false));
});
